// What a signature is bound to: a message, which is hashed whole, and perhaps a scope with its base J.
import { concat, equalBytes } from '../../core/bytes.js';
import { attempt, fail } from '../../core/errors.js';
import { dataView } from '../../core/input.js';
import { recent } from '../../core/recent.js';
import { Digest } from '../../hash/message.js';
import type { G1Point } from '../../math/curves/groups.js';
import type { Context } from '../../protocols/group/api.js';
import { scopeOf } from '../../protocols/group/arguments.js';
import { H, POINT_SIZE, type Setting, UNCOMPRESSED } from './setting.js';

const TRIES = 232;
const EVEN_Y = /* @__PURE__ */ Uint8Array.of(2);

export interface Scope {
  readonly name: Uint8Array;
  /** What hashes to the x of J: a counter and the name. */
  readonly s2: Uint8Array;
  readonly J: G1Point;
  readonly encoded: Uint8Array;
}

export interface Binding {
  readonly message: Uint8Array;
  readonly scope: Scope | undefined;
}

function findBase({ Fr, G1, Point }: Setting, name: Uint8Array): Scope {
  for (let j = 0; j < TRIES; j++) {
    const s2 = concat(Uint8Array.of(j, 0, 0, 0), name);
    const x = H([s2]);
    // xaptum/ecdaa reduces x modulo q and a TPM modulo p, so such a scope would tell TPMs from software.
    if (!equalBytes(Fr.encode(Fr.reduce(x)), x)) break;
    const J = attempt(() => G1.decode(concat(EVEN_Y, x)));
    if (J) return { name, s2, J: G1.fixed(J), encoded: Point.encode(J) };
  }
  return fail('invalid-argument', 'TPMs and software do not agree on a base for this scope: choose another');
}

/** Returns what reads a caller's scope. It gives one object for a scope that keeps coming back. */
export function scopeReader(setting: Setting): (context: Context) => Scope | undefined {
  const baseOf = recent((name) => findBase(setting, name));
  return (context) => {
    const name = scopeOf(context);
    if (name?.length === 0) fail('invalid-argument', 'the scope is empty, which this format cannot say: leave it out');
    return name && baseOf(name);
  };
}

/** The bytes of a caller's message, which may share its memory. */
export function messageOf(message: unknown): Uint8Array {
  if (message instanceof Digest) fail('invalid-argument', 'tpm-daa signs the message itself, so it takes no digest');
  return dataView(message, 'the message');
}

/** Without its K, a scoped signature verifies with no scope on L ‖ J ‖ K ‖ scope ‖ message. Such a message is refused. */
export function isAmbiguous({ Point }: Setting, { message, scope }: Binding): boolean {
  if (scope || message.length < 3 * POINT_SIZE || message[0] !== UNCOMPRESSED) return false;
  return [0, 1, 2].every((i) => attempt(() => Point.decode(message.subarray(i * POINT_SIZE, (i + 1) * POINT_SIZE))));
}

export const AMBIGUOUS =
  'the message starts with three curve points, so without a scope it could pass for a scoped one';
