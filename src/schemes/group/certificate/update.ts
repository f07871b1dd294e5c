// Revocation by credential update. The issuer publishes the revoked x and the bases divided by γ + x. From those, every
// member with another x computes a new certificate.
//
// All rests on one identity. If Zᵢ₋₁ = (γ + xᵢ)·Zᵢ for i from 1 to n, and w₁ = 1 and wᵢ₊₁ = wᵢ·(xᵢ − r), then for any r
//   (γ + r)·Σ wᵢ·Zᵢ = Z₀ − wₙ₊₁·Zₙ.
// With r = x it gives the member's certificate. With a random r it checks the chain: the wᵢ are polynomials in r of distinct
// degrees, so wrong links cancel for fewer than n values of r.
import { expectLength } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import type { Pacer } from '../../../core/task.js';
import { decodeMany, decodeSummands, partInG1 } from '../../../math/curves/decode-many.js';
import type { CurveGroup, G1Point, G2Point, Pair, Scalar, Term } from '../../../math/curves/groups.js';
import type { PairingSetting } from '../../../proofs/curve-setting.js';
import type { Step, Update } from '../../../protocols/group/scheme.js';
import { type Group, type Key, type Moving, signed, stateLayout, stateOf } from './group.js';

/**
 * A member who has missed up to this many records checks all of each. Beyond, it reads only the bases that its key is on,
 * and of those only the part in G1.
 */
const MOST_CHECKED_WHOLE = 128;
/** Terms of a secret sum between two breaths, on wasm. */
const TERMS_AT_ONCE = 256;

/** Records that share one check. Each chain has a base's value before them, and then after each. */
interface Block {
  x: Scalar[];
  chains: G1Point[][];
  /** The chain of N~, if whole records are checked. */
  N?: G2Point[];
}

/** The identity at a random r, summed over the chains with random factors: S and T with γ·S + T = O if all links hold. */
async function chainSums<P>(setting: PairingSetting, group: CurveGroup<P>, chains: P[][], x: Scalar[], pacer: Pacer) {
  const { Fr } = setting;
  const [r, ...factors] = setting.weights(1 + chains.length);
  const gaps = setting.scoped(() => x.map((one) => Fr.keep(Fr.sub(one, r))));
  const ends: Term<P>[] = [];
  let S = group.zero;
  for (const [base, Z] of chains.entries()) {
    setting.scoped(() => {
      const w = [factors[base]];
      for (const [i, gap] of gaps.entries()) w.push(Fr.mul(w[i], gap));
      S = group.keep(group.add(S, group.msmVartime(x.map((_, i) => [Z[i + 1], w[i]]))));
      ends.push([Z[0], Fr.keep(Fr.neg(w[0]))], [Z[x.length], Fr.keep(w[x.length])]);
    });
    await pacer.breathe();
  }
  return { S, T: group.msmVartime([[S, r], ...ends]) };
}

/** Whether Z = (γ + x)·Z′ along each chain, and N~′ = (γ + x)·N~. It takes no secret, so all members get one verdict. */
async function follow(setting: PairingSetting, W: G2Point, { x, chains, N }: Block, pacer: Pacer): Promise<boolean> {
  const { G1, G2 } = setting;
  const { S, T } = await chainSums(setting, G1, chains, x, pacer);
  const pairs: Pair[] = [
    [N ? S : partInG1(setting, S), W],
    [N ? T : partInG1(setting, T), G2.base],
  ];
  if (N) {
    // The chain of N~ runs backwards, and needs γ in G1. The first record gives it: γ·G′ = G − x·G′.
    const [G, R] = chains[0];
    const sums = await chainSums(setting, G2, [[...N].reverse()], [...x].reverse(), pacer);
    pairs.push([G1.sub(G, G1.msmVartime([[R, x[0]]])), sums.S], [R, sums.T]);
  }
  return setting.pairsToOne(pairs);
}

export function credentialUpdate<Name extends string>(
  setting: PairingSetting,
  shape: Moving<Name>,
): Update<Group<Name>, Key> {
  const { Fr, G1, G2 } = setting;
  const layout = stateLayout(setting, shape);
  const isFast = setting.backend === 'wasm';
  /** Where a state has G and the bases that a key is on, and then the other bases. */
  const used = [0, ...[...shape.issuedOn, shape.ownOn].map((name) => 1 + shape.moving.indexOf(name))];
  const all = [...new Set([...used, ...shape.moving.map((_, i) => 1 + i)])];
  const pointsSize = all.length * G1.size;

  /** The certificate after a block's records: A′ = (A − Σ wᵢ·(Gᵢ ± Σ secret·baseᵢ))/wₙ₊₁, at r = x. */
  async function advance(key: Key, { x, chains, N }: Block, pacer: Pacer): Promise<G1Point> {
    const secrets = [Fr.one, ...[...key.issued, key.own].map((secret) => signed(setting, shape, secret))];
    const run = Math.ceil((isFast ? TERMS_AT_ONCE : 16) / secrets.length);
    let [sum, w] = [G1.zero, Fr.one];
    for (let at = 0; at < x.length; at += run) {
      setting.scoped(() => {
        const terms: Term<G1Point>[] = [];
        for (let i = at; i < at + run && i < x.length; i++) {
          for (const [base, secret] of secrets.entries()) terms.push([chains[base][i + 1], Fr.mul(w, secret)]);
          w = Fr.mul(w, Fr.sub(x[i], key.x));
        }
        if (Fr.isZero(w)) fail('revoked', 'this member has been revoked');
        [sum, w] = [G1.keep(G1.add(sum, G1.msm(terms))), Fr.keep(w)];
      });
      await pacer.breathe();
    }
    return G1.mul(G1.sub(key.A, N ? sum : partInG1(setting, sum)), Fr.inv(w));
  }

  /** Hands the records to `use` in blocks, for as long as they follow. Says whether all did. */
  async function walk(
    from: Group<Name>,
    steps: Step[],
    pacer: Pacer,
    whole = true,
    use?: (block: Block) => Promise<void>,
  ) {
    const places = whole ? all : used;
    const blockSize = isFast ? (whole ? 128 : 1000) : 16;
    const first = stateOf(shape, from);
    let [before, lastN] = [places.map((place) => first.points[place]), first.N];
    for (let at = 0; at < steps.length; at += blockSize) {
      const records = steps.slice(at, at + blockSize);
      const count = records.length;
      const N = whole ? [lastN] : undefined;
      for (const { state } of records) {
        expectLength(state, pointsSize + G2.size, "an update record's state");
        N?.push(G2.decode(state.subarray(pointsSize)));
        await pacer.breathe();
      }
      const encoded = places.flatMap((place) =>
        records.map(({ state }) => state.subarray(place * G1.size, (place + 1) * G1.size)),
      );
      const points = await (whole ? decodeMany : decodeSummands)(setting, encoded, pacer);
      const chains = before.map((Z, base) => [Z, ...points.slice(base * count, (base + 1) * count)]);
      const block = { x: records.map(({ record }) => Fr.decode(record)), chains, N };
      if (!(await follow(setting, from.W, block, pacer))) return false;
      await use?.(block);
      [before, lastN] = [chains.map((chain) => chain[count]), N?.[count] ?? lastN];
      await pacer.step(at + count, steps.length);
    }
    return true;
  }

  return {
    markSize: Fr.size,
    follows: (from, steps, pacer) => walk(from, steps, pacer),

    async revoke(issuerSecret, group, records, pacer) {
      const γ = Fr.decode(issuerSecret);
      const { points } = stateOf(shape, group);
      const N = G2.fixed(group.N);
      const steps: Step[] = [];
      let π = Fr.one;
      for (const record of records) {
        π = Fr.mul(π, Fr.add(γ, Fr.decode(record)));
        const ρ = Fr.inv(π);
        const state = setting.scoped(() => layout.encode({ points: points.map((Z) => G1.mul(Z, ρ)), N: G2.mul(N, π) }));
        steps.push({ record, state });
        await pacer.breathe();
      }
      return steps;
    },

    async apply(key, from, steps, pacer) {
      let { A } = key;
      const followed = await walk(from, steps, pacer, steps.length <= MOST_CHECKED_WHOLE, async (block) => {
        A = await advance({ ...key, A }, block, pacer);
      });
      if (!followed) fail('invalid-proof', "the group key's update records do not follow from this member key's epoch");
      return { ...key, A };
    },
  };
}
