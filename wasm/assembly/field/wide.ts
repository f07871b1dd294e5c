import { CHECKED, columnsAdd, columnsCross, columnsMul, columnsSqr, columnsSub, WIDE_SIZE } from '../generated/limbs';
import { productBounds, setWideBounds, wideBounds } from './bounds';
import { Fp } from './fp';

/** A product in Fp before its reduction. Sums of products are formed at this width and reduced once. */
@unmanaged
@final
export class Wide {
  @inline static scratch(): Wide {
    return changetype<Wide>(memory.data(<i32>WIDE_SIZE, 16));
  }

  @inline get at(): usize {
    return changetype<usize>(this);
  }

  @inline mul(a: Fp, b: Fp): void {
    if (CHECKED) setWideBounds(this.at, productBounds(a.at, b.at));
    columnsMul(this.at, a.at, b.at);
  }

  @inline sqr(a: Fp): void {
    if (CHECKED) setWideBounds(this.at, productBounds(a.at, a.at));
    columnsSqr(this.at, a.at);
  }

  @inline add(a: Wide, b: Wide): void {
    if (CHECKED) setWideBounds(this.at, f64x2.add(wideBounds(a.at), wideBounds(b.at)));
    columnsAdd(this.at, a.at, b.at);
  }

  @inline sub(a: Wide, b: Wide): void {
    if (CHECKED) setWideBounds(this.at, f64x2.add(wideBounds(a.at), wideBounds(b.at)));
    columnsSub(this.at, a.at, b.at);
  }

  /**
   * Karatsuba's middle term: from (a₀ + a₁)(b₀ + b₁) takes away a₀b₀ and a₁b₁. They cancel column by column, so the
   * bounds shrink. That holds only if neither sum was carried.
   */
  @inline cross(low: Wide, high: Wide): void {
    if (CHECKED)
      setWideBounds(this.at, f64x2.sub(wideBounds(this.at), f64x2.add(wideBounds(low.at), wideBounds(high.at))));
    columnsCross(this.at, low.at, high.at);
  }
}
