// The binding of the kernel's long secret sums (wasm/assembly/curve/lockstep.ts).
import { systemRandom } from '../../../core/random.js';
import type { Curve, CurveGroup, G1Point, Term } from '../groups.js';
import { groupExports, type PairingExports } from './exports.js';
import { SECRET_TERMS, type WasmGroup } from './group.js';
import type { Machine, Value } from './machine.js';
import { value } from './scalars.js';

/** Terms in one call. They fit the kernel's input. */
const RUN = 1024;

/** `G1.msm`. */
export function lockstepSum(
  m: Machine,
  kernel: PairingExports,
  first: WasmGroup,
  { Fr, G1, spec }: Pick<Curve, 'Fr' | 'spec'> & { G1: CurveGroup<G1Point> },
): CurveGroup<G1Point>['msm'] {
  const { Multiply } = groupExports(kernel, 'g1');
  /** No result depends on it, so one serves all sums. */
  let blind: G1Point | undefined;

  function multiply(r: number, terms: number, count: number): void {
    if (count <= SECRET_TERMS) Multiply(r, terms, count);
    else kernel.multiplyInLockstep(r, terms, count, m.operand(value(blind), 0));
  }

  return (terms) => {
    if (terms.length > SECRET_TERMS) blind ??= G1.keep(G1.mul(G1.base, Fr.reduce(systemRandom(spec.L.scalar))));
    return first.sum(terms as unknown as Term<Value>[], multiply, RUN) as unknown as G1Point;
  };
}
