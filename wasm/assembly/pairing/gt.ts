import { Fault } from '../curve/encoding';
import { Picks } from '../curve/fixed';
import { Lattice } from '../curve/split';
import { bitsAt, Flag } from '../field/words';
import { LATTICE_2, ORDER_WORDS } from '../generated/constants';
import { squareCyclotomic } from './cyclotomic';
import { FP12_SIZE, Fp12 } from './fp12';

/** The cyclotomic subgroup, and GT in it, under the additive names that curve/multiply.ts asks of a group. */
@unmanaged
@final
export class Gt {
  @inline get at(): usize {
    return changetype<usize>(this);
  }

  @inline get value(): Fp12 {
    return changetype<Fp12>(this);
  }

  @inline get size(): usize {
    return FP12_SIZE;
  }

  @inline get entrySize(): usize {
    return FP12_SIZE;
  }

  @inline get lattice(): Lattice {
    return changetype<Lattice>(LATTICE_2);
  }

  @inline scratch(): Gt {
    return changetype<Gt>(Fp12.scratch());
  }

  setIdentity(): void {
    this.value.setOne();
  }

  copy(a: Gt): void {
    this.value.copy(a.value);
  }

  copyIf(a: Gt, flag: Flag): void {
    for (let i = 0; i < 12; i++) this.value.coefficient(i).copyIf(a.value.coefficient(i), flag);
  }

  negateIf(flag: Flag): void {
    this.value.conjugateIf(flag);
  }

  add(a: Gt, b: Gt): void {
    this.value.mul(a.value, b.value);
  }

  addEntry(a: Gt, b: Gt): void {
    this.add(a, b);
  }

  doubleTimes(a: Gt, count: i32): void {
    squareCyclotomic(this.value, a.value);
    for (let i = 1; i < count; i++) squareCyclotomic(this.value, this.value);
  }

  endomorphism(a: Gt): void {
    this.value.frobenius(a.value);
  }

  /** GT has no cheaper way to multiply many elements than one by one. */
  mergeEntries(_picks: Picks): i32 {
    return 1;
  }

  storeEntries(entries: usize, count: i32): void {
    memory.copy(entries, this.at, FP12_SIZE * count);
  }

  /** Reads an element and checks that its q-th power is 1, with no shortcut that assumes so. */
  decode(bytes: usize): Fault {
    const power = Fp12.scratch();
    const one = Fp12.scratch();
    if (!this.value.decode(bytes)) return Fault.NotCanonical;
    one.setOne();
    power.setOne();
    for (let bit = 255; bit >= 0; bit--) {
      power.sqr(power);
      if (bitsAt(ORDER_WORDS, bit, 1)) power.mul(power, this.value);
    }
    return power.equals(one) ? Fault.None : Fault.OutsideSubgroup;
  }
}
