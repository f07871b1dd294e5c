import {
  CHECKED,
  columnsAdd,
  columnsCross,
  columnsMul,
  columnsSqr,
  columnsSub,
  PRODUCT_SIZE,
} from '../generated/limbs';
import { boundsOf, cancelledBounds, productBounds, setProductBounds } from './bounds';
import { Fp } from './fp';

/** A product in Fp before its reduction. Sums of products are formed at this width and reduced once. */
@unmanaged
@final
export class Product {
  @inline static scratch(): Product {
    return changetype<Product>(memory.data(<i32>PRODUCT_SIZE, 16));
  }

  @inline get at(): usize {
    return changetype<usize>(this);
  }

  @inline mul(a: Fp, b: Fp): void {
    if (CHECKED) setProductBounds(this.at, productBounds(a.at, b.at));
    columnsMul(this.at, a.at, b.at);
  }

  @inline sqr(a: Fp): void {
    if (CHECKED) setProductBounds(this.at, productBounds(a.at, a.at));
    columnsSqr(this.at, a.at);
  }

  @inline add(a: Product, b: Product): void {
    if (CHECKED) setProductBounds(this.at, f32x4.add(boundsOf(a.at), boundsOf(b.at)));
    columnsAdd(this.at, a.at, b.at);
  }

  @inline sub(a: Product, b: Product): void {
    if (CHECKED) setProductBounds(this.at, f32x4.add(boundsOf(a.at), boundsOf(b.at)));
    columnsSub(this.at, a.at, b.at);
  }

  /** Takes away a and b. */
  @inline less(a: Product, b: Product): void {
    if (CHECKED) setProductBounds(this.at, f32x4.add(boundsOf(this.at), f32x4.add(boundsOf(a.at), boundsOf(b.at))));
    columnsCross(this.at, a.at, b.at);
  }

  /**
   * For the checked build: this must equal `plain` column by column, and so takes its bounds, however large the terms were
   * that cancelled. It keeps its count of products.
   */
  expectColumnsOf(plain: Product): void {
    assert(memory.compare(this.at, plain.at, PRODUCT_SIZE - 16) === 0);
    setProductBounds(this.at, f32x4.replace_lane(boundsOf(plain.at), 2, f32x4.extract_lane(boundsOf(this.at), 2)));
  }

  /**
   * Karatsuba's middle term: from (a₀ + a₁)(b₀ + b₁) takes away a₀b₀ and a₁b₁. They cancel column by column, so the
   * bounds shrink. That holds only if neither sum was carried.
   */
  @inline cross(low: Product, high: Product): void {
    if (CHECKED)
      setProductBounds(this.at, cancelledBounds(boundsOf(this.at), f32x4.add(boundsOf(low.at), boundsOf(high.at))));
    columnsCross(this.at, low.at, high.at);
  }
}
