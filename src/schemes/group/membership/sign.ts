// The signature of xsgs, with attributes and tags. It proves α, β, x, z = x·α + y, y and the hidden a_i, with R1 to R6:
//   1. T1 = α·K      3. T3 = β·K      4. T2 − T4 = α·H − β·E
//   2. e(T2, P2)^x · e(H, P2)^−z · e(H, W~)^−α · Π_U e(F_i, P2)^−a_i = e(G + Σ_D a_i·F_i, P2) / e(T2, W~)
//   5. x·T1 + (y − z)·K = O, which ties y to the certificate      6. N = y·J, for each tag
// D is the disclosed attributes and U the others, the device's a_0 among them.
import { concat, counter, EMPTY, join } from '../../../core/bytes.js';
import { Reader } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import { recent } from '../../../core/recent.js';
import type { G1Point, Scalar, Term } from '../../../math/curves/groups.js';
import { byName, notation } from '../../../proofs/notation.js';
import { type PairingPower, pairingCommitment } from '../../../proofs/pairing-commitment.js';
import type { Attributes, Binding, Scheme } from '../../../protocols/group/scheme.js';
import type { Group } from './group.js';
import { attributeScalar, attributeScalars, type Key } from './join.js';
import type { Setting } from './signing.js';

/** `N` has the scope's tag and then the link's, as far as there are any. */
export type Signature = { T1: G1Point; T2: G1Point; N: G1Point[] };

/** The indexes in D, each with its a_i, and those in U. `item` is D as the challenge hashes it. */
interface Disclosure {
  D: [i: number, a: Scalar][];
  U: number[];
  item: Uint8Array;
}

/** Nothing if the group lacks one of the attributes. */
export function disclosureOf(setting: Setting, { names }: Group, disclosed: Attributes = []): Disclosure | undefined {
  const { Fr } = setting;
  const [D, U]: [Disclosure['D'], number[]] = [[], [0]];
  for (const [i, name] of names.entries()) {
    const shown = disclosed.find((one) => one.name === name);
    shown ? D.push([i + 1, attributeScalar(setting, shown)]) : U.push(i + 1);
  }
  if (D.length < disclosed.length) return undefined;
  return { D, U, item: join(D.flatMap(([i, a]) => [counter(i), Fr.encode(a)])) };
}

/** The link as `sc` has the scope. */
export const linkItem = ({ link }: Binding): Uint8Array => concat(Uint8Array.of(link ? 1 : 0), link ?? EMPTY);

export function signatures(
  setting: Setting,
): Pick<Scheme<Group, Key, Signature>, 'signer' | 'verifier'> &
  Required<Pick<Scheme<Group, Key, Signature>, 'tag' | 'ownTag' | 'pseudonym'>> {
  const { Fr, G1, G2, GT, H1, Hs } = setting;
  const { e, sumVartime } = notation(setting);
  const P2 = G2.base;

  const [tagBase, linkBase] = ['tag', 'link'].map((label) =>
    recent((lineage, context) => G1.fixed(H1(label, lineage, context))),
  );
  const basesJ = ({ gid0 }: Group, scope?: Uint8Array, link?: Uint8Array): G1Point[] => [
    ...(scope ? [tagBase(gid0, scope)] : []),
    ...(link ? [linkBase(gid0, link)] : []),
  ];

  return {
    // R2 takes T2 apart as A + α·H, so that all its pairs are fixed.
    signer(group, key) {
      const { gid, bases, W } = group;
      const { K, H, E } = bases;
      const { x, y, attributes } = key;
      const a = [key.a0, ...attributeScalars(setting, group, attributes.all)];
      const [A, commit] = [G1.fixed(key.A), pairingCommitment(setting)];
      const tagsOn = new WeakMap<G1Point, G1Point>();
      const tagOn = (J: G1Point): G1Point => tagsOn.get(J) ?? (tagsOn.set(J, G1.keep(G1.mul(J, y))).get(J) as G1Point);

      return (disclosed = []) => {
        for (const { name, value } of disclosed) {
          if (attributes.all.some((own) => own.name === name && own.value === value)) continue;
          fail('invalid-argument', `this member cannot disclose that value of ${JSON.stringify(name)}: it has another`);
        }
        const { U, item } = disclosureOf(setting, group, disclosed) as Disclosure;
        const [α, β, kα, kβ, kx, kz, ky, ...k] = setting.scalars(7 + U.length);
        const z = Fr.respond(y, x, α);
        const t = Fr.sub(Fr.mul(kx, α), kz);
        const [αK, βK, kαK, kβK, onK, αH, kαH, βE, kβE] = G1.mulEach([
          ...[α, β, kα, kβ, Fr.add(t, ky)].map((scalar): Term<G1Point> => [K, scalar]),
          [H, α],
          [H, kα],
          [E, β],
          [E, kβ],
        ]);
        const { T1, T2, T3, T4, R1, R3, R4, R5 } = byName(G1.encodeAll, {
          T1: αK,
          T2: G1.add(A, αH),
          T3: βK,
          T4: G1.add(A, βE),
          R1: kαK,
          R3: kβK,
          R4: G1.sub(kαH, kβE),
          R5: onK,
        });
        const hidden = U.map((i, n): PairingPower => [bases[`F${i}`], P2, Fr.neg(k[n])]);
        const R2 = GT.encode(commit([A, P2, kx], [H, P2, t], [H, W, Fr.neg(kα)], ...hidden));
        return {
          forScope(scope, link) {
            const tags = G1.encodeAll(basesJ(group, scope, link).flatMap((J) => [tagOn(J), G1.mul(J, ky)]));
            return (binding) => {
              const c = Hs(
                'sign',
                gid,
                T1,
                T2,
                T3,
                T4,
                R1,
                R2,
                R3,
                R4,
                R5,
                ...tags,
                binding.sc,
                linkItem(binding),
                item,
                binding.mh,
              );
              const sα = Fr.respond(kα, c, α);
              const sβ = Fr.respond(kβ, c, β);
              const sx = Fr.respond(kx, c, x);
              const sz = Fr.respond(kz, c, z);
              const sy = Fr.respond(ky, c, y);
              const s = U.map((i, n) => Fr.respond(k[n], c, a[i]));
              return [
                T1,
                T2,
                T3,
                T4,
                ...tags.filter((_, n) => n % 2 === 0),
                Fr.encodeAll([c, sα, sβ, sx, sz, sy, ...s]),
              ];
            };
          },
        };
      };
    },

    verifier(group) {
      const { gid, bases, W } = group;
      const { G, K, H, E } = bases;
      return (fields, binding) => {
        const disclosure = disclosureOf(setting, group, binding.disclosed);
        if (!disclosure) return undefined;
        const { D, U, item } = disclosure;
        const J = basesJ(group, binding.scope, binding.link);
        // Another number of tags or hidden attributes is a signature for another context.
        if (fields.length !== (4 + J.length) * G1.size + (6 + U.length) * Fr.size) return undefined;
        const reader = new Reader(fields);
        const [T1, T2, T3, T4, ...N] = Array.from({ length: 4 + J.length }, () => reader.read(G1));
        const [c, sα, sβ, sx, sz, sy, ...s] = Array.from({ length: 6 + U.length }, () => reader.read(Fr));
        const minusC = Fr.neg(c);
        const onF = [
          ...U.map((i, n): Term<G1Point> => [bases[`F${i}`], Fr.neg(s[n])]),
          ...D.map(([i, a]): Term<G1Point> => [bases[`F${i}`], Fr.mul(minusC, a)]),
        ];
        const R1 = sumVartime([K, sα], [T1, minusC]);
        const L = sumVartime([T2, sx], [H, Fr.neg(sz)], [G, minusC], ...onF);
        const M = sumVartime([T2, c], [H, Fr.neg(sα)]);
        const R2 = e([L, P2], [M, W]);
        const R3 = sumVartime([K, sβ], [T3, minusC]);
        const R4 = G1.sub(sumVartime([T4, c], [E, Fr.neg(sβ)]), M); // sα·H − sβ·E + c·(T4 − T2)
        const R5 = sumVartime([T1, sx], [K, Fr.sub(sy, sz)]);
        const tags = N.flatMap((tag, n) => [tag, sumVartime([J[n], sy], [tag, minusC])]);
        const points = G1.encodeAll([T1, T2, T3, T4, R1, R3, R4, R5, ...tags]);
        points.splice(5, 0, GT.encode(R2));
        const expected = Hs('sign', gid, ...points, binding.sc, linkItem(binding), item, binding.mh);
        return Fr.equals(c, expected) ? { T1, T2, N } : undefined;
      };
    },

    tag: (_group, { N }) => G1.encode(N[0]),
    ownTag: ({ gid0 }, { y }, scope) => G1.encode(G1.mul(tagBase(gid0, scope), y)),
    pseudonym: (_group, { N }) => G1.encode(N[N.length - 1]),
  };
}
