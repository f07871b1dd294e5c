import { fail } from '../../../core/errors.js';
import { choiceOf, LIMITS } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import type { ByLeakedKey, ByLoss, ByName, Ending, RevocationMethod, Signed } from '../api.js';
import { namesOf } from '../arguments.js';
import type { GroupProtocol, Member } from '../protocol.js';
import type { Gpk } from '../scheme.js';
import { authentic } from '../signatures.js';

/** What to revoke, checked and copied. */
export type Target =
  | { kind: 'names'; names: Set<string>; method: RevocationMethod; ban: boolean }
  | { kind: 'leakedKey'; member: Member }
  | { kind: 'signature'; epoch: number; entryIn(group: Gpk): Uint8Array }
  | { kind: 'lost' };

/** The options that go with each kind. */
const OPTIONS = { names: ['method', 'ban'], leakedKey: [], signature: ['message', 'scope'], lost: [] } as const;
const KINDS = Object.keys(OPTIONS) as Target['kind'][];

export function targetOf(protocol: GroupProtocol, gpk: Uint8Array, given: unknown): Target {
  const { revocation, opening } = protocol.scheme;
  const cannot = (what: string): never => fail('invalid-argument', `${protocol.wire.scheme} cannot ${what}`);
  const ending = revocation.generations ? ['checkpoint'] : [];
  const all = [...KINDS, ...Object.values(OPTIONS).flat(), ...ending];
  const target = optionsOf(
    given as ByName & ByLeakedKey & Signed & ByLoss & Ending,
    all,
    'the target, as in { names },',
  );
  const [kind, another] = KINDS.filter((one) => target[one] !== undefined);
  if (!kind || another) fail('invalid-argument', `the target must have exactly one of ${KINDS.join(', ')}`);
  optionsOf(target, [kind, ...OPTIONS[kind], ...ending]);

  if (kind === 'leakedKey') return { kind, member: protocol.leaked(target.leakedKey, gpk) };
  if (kind === 'names') {
    const methods = revocation.methods(protocol.origin(gpk));
    if (methods.length === 0) cannot('revoke by name: pass { leakedKey }');
    const method = choiceOf(target.method, methods, 'in this group, the revocation method');
    const names = namesOf(target.names, method === 'update' ? LIMITS.updates : LIMITS.listEntries);
    return { kind, names, method, ban: choiceOf(target.ban, [false, true], 'ban') };
  }
  if (kind === 'signature') {
    const advice = opening ? 'open the signature and pass { names }' : 'block its tag in the verifier';
    const list = revocation.signatures ?? cannot(`revoke by signature: ${advice}`);
    const binding = protocol.bindingOf(undefined, target.message, target);
    const { epoch, fields } = protocol.signature(target.signature);
    return { kind, epoch, entryIn: (group) => list.entry(authentic(protocol, group, fields, binding)) };
  }
  choiceOf(target.lost, [true], 'lost');
  if (revocation.generations) cannot('shut out lost members with revoke: call issuer.rotate');
  const advice = "put their records back from the database's own log, or start a new group";
  return revocation.refresh ? { kind } : cannot(`shut out members whom the store has lost: ${advice}`);
}
