// A curve of prime order with no pairing: every point is in the group.
import { mapSswuAsFraction } from '../curve/hash';
import { Point } from '../curve/point';
import { Flag } from '../field/words';

export function inSubgroup<F>(_point: Point<F>): Flag {
  return 1;
}

export function sumOfCheckedVartime<F>(_r: Point<F>, _terms: Point<F>, _parts: usize, _count: i32): bool {
  return false;
}

export function mapToCurve<F>(r: Point<F>, u: F): void {
  mapSswuAsFraction(r, u);
}

export function clearCofactor<F>(_point: Point<F>): void {}
