// The update of xsgs with the F_i among the bases, and rotation. An update's record is the revoked x and any checkpoint.
import { concat, counter, EMPTY, equalBytes } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import type { Scalar } from '../../../math/curves/groups.js';
import { CHECKPOINT_SIZE } from '../../../protocols/group/checkpoint.js';
import type { Generations, Revocation, Step, Update } from '../../../protocols/group/scheme.js';
import { credentialUpdate } from '../certificate/update.js';
import { Charter, charterOf, firstBases, type Group, rootLayout, State, secretLayout, type Terms } from './group.js';
import { attributeScalars, exponentOf, type Key } from './join.js';
import type { Signature } from './sign.js';
import type { Setting } from './signing.js';

/** A rotation's record. All that it says is in its charter. */
const ROTATION = /* @__PURE__ */ Uint8Array.of(0);

function termsIn(state: Uint8Array): Terms | undefined {
  const charter = state.length > 0 ? State.decode(state).charter : EMPTY;
  return charter.length > 0 ? Charter.decode(charter).terms : undefined;
}

export function revocation(
  setting: Setting,
  epochOf: (origin: Group, epoch: number, state: Uint8Array) => Group,
  recertifying: Pick<Generations<Group, Key>, 'credential' | 'entry' | 'apply'>,
): Revocation<Group, Key, Signature> & { generations: Generations<Group, Key> } {
  const { Fr, G1, G2, Hs, K0 } = setting;
  const secrets = secretLayout(setting);

  const originOf = (group: Group): Group => ({ ...group, bases: group.first, N: G2.base });

  /** Updates as xsgs has them, if all are of this group's generation. */
  function bare({ charter }: Group, steps: Step[]): Step[] | undefined {
    const plain: Step[] = [];
    for (const { record, state } of steps) {
      const { charter: own, bases } = State.decode(state);
      if (!equalBytes(own, charter) || ![0, CHECKPOINT_SIZE].includes(record.length - Fr.size)) return undefined;
      plain.push({ record: record.subarray(0, Fr.size), state: bases });
    }
    return plain;
  }

  const update: Update<Group, Key> = {
    markSize: Fr.size,

    async follows(from, steps, pacer) {
      const at = steps.findIndex(({ record }) => equalBytes(record, ROTATION));
      const updates = bare(from, at < 0 ? steps : steps.slice(0, at));
      if (!updates || !(await credentialUpdate(setting, from.shape).follows(from, updates, pacer))) return false;
      if (at < 0) return true;
      const last = at === 0 ? from : epochOf(originOf(from), from.epoch + at, steps[at - 1].state);
      const terms = termsIn(steps[at].state);
      const isNext = terms?.number === last.generation + 1 && terms.firstEpoch === last.epoch + 1;
      if (!isNext || !equalBytes(terms.last, last.gid)) return false;
      return update.follows(epochOf(originOf(from), last.epoch + 1, steps[at].state), steps.slice(at + 1), pacer);
    },

    // A checkpoint with nobody to revoke takes an x that nobody holds.
    async revoke(secret, group, records, pacer, checkpoint = EMPTY) {
      const { γ } = secrets.decode(secret);
      const unheld = (): Scalar => Hs('nobody', Fr.encode(γ), group.gid);
      const marks = (records.length > 0 ? records.map((record) => exponentOf(setting, γ, record)) : [unheld()]).map(
        (x) => Fr.encode(x),
      );
      const steps = await credentialUpdate(setting, group.shape).revoke(Fr.encode(γ), group, marks, pacer);
      return steps.map(({ record, state }, i) => ({
        record: i === 0 ? concat(record, checkpoint) : record,
        state: State.encode({ charter: group.charter, bases: state }),
      }));
    },

    async apply(key, from, steps, pacer) {
      const updates =
        bare(from, steps) ??
        fail('invalid-proof', "the group key's records are not updates of this member key's generation");
      const issued = [key.a0, ...attributeScalars(setting, from, key.attributes.all)];
      const certificate = { A: key.A, x: key.x, issued, own: key.y };
      const { A } = await credentialUpdate(setting, from.shape).apply(certificate, from, updates, pacer);
      return { ...key, A };
    },
  };

  const generations: Generations<Group, Key> = {
    ...recertifying,
    of: (state) => termsIn(state) ?? { number: 0, firstEpoch: 0 },
    numberOf: (secret) => secrets.decode(secret).generation,
    fits: (secret, { W }) => G2.equals(G2.mul(G2.base, secrets.decode(secret).γ), W),
    reaches: (secret, { N }) => G2.equals(G2.mul(G2.base, secrets.decode(secret).π), N),
    mark: (secret, record) => setting.scoped(() => Fr.encode(exponentOf(setting, secrets.decode(secret).γ, record))),
    checkpointOf: ({ record, state }) =>
      equalBytes(record, ROTATION) ? (termsIn(state)?.checkpoint ?? EMPTY) : record.subarray(Fr.size),

    after: (secret, { record }) =>
      setting.scoped(() => {
        const { generation, γ, π } = secrets.decode(secret);
        return secrets.encode({ generation, γ, π: Fr.mul(π, Fr.add(γ, Fr.decode(record.subarray(0, Fr.size)))) });
      }),

    secret(rootSecret, origin, generation, seed) {
      const { root } = rootLayout(setting).decode(rootSecret);
      if (!G1.equals(G1.mul(K0, root), origin.root)) fail('wrong-group', 'this root key is for another group');
      return secrets.encode({ generation, γ: Hs('issuer', rootSecret, counter(generation), seed), π: Fr.one });
    },

    start(rootSecret, secret, last, checkpoint) {
      const { generation, γ } = secrets.decode(secret);
      const W = G2.encode(G2.mul(G2.base, γ));
      const terms = { number: generation, firstEpoch: last.epoch + 1, W, last: last.gid, checkpoint };
      const charter = charterOf(setting, rootLayout(setting).decode(rootSecret).root, last.gid0, terms);
      return { record: ROTATION, state: State.encode({ charter, bases: firstBases(setting, last) }) };
    },
  };

  return { methods: () => ['update'], leaked: 'update', update, generations };
}
