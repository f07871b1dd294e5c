// Other forms of `expand_message` fit behind `Expander`, and a curve's spec decides which its hashes use.
import { expand_message_xmd, expand_message_xof, hash_to_field } from '@noble/curves/abstract/hash-to-curve.js';
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { sha384, sha512 } from '@noble/hashes/sha2.js';
import { shake256 } from '@noble/hashes/sha3.js';
import { expect, test } from 'vitest';
import { concat, EMPTY, utf8 } from '../../src/core/bytes.js';
import type { ExpanderForm } from '../../src/hash/expander.js';
import { Sha384Xmd } from '../../src/hash/sha384.js';
import { loadBls12381 } from '../../src/math/curves/load-bls12-381.js';
import { publicGroups } from '../../src/math/curves/public.js';
import { pairingSetting } from '../../src/proofs/curve-setting.js';
import { createSuite } from '../../src/proofs/suite.js';
import { hex, seeded, unhex } from '../support/basics.js';
import { describeShared, vectors } from '../support/shared.js';
import { framed as prefixed } from '../support/transcript.js';

const formOf = (expand: (message: Uint8Array, dst: Uint8Array, length: number) => Uint8Array): ExpanderForm =>
  class {
    constructor(
      readonly dst: Uint8Array,
      readonly length: number,
    ) {}
    expand = (message: Uint8Array, prefix: Uint8Array = EMPTY) =>
      new Uint8Array(expand(concat(prefix, message), this.dst, this.length));
    expandItems = (items: readonly Uint8Array[]) => this.expand(prefixed(items));
  };

const Sha512Xmd = formOf((...given) => expand_message_xmd(...given, sha512));
const Shake256Xof = formOf((...given) => expand_message_xof(...given, 128, shake256));

const curve = await loadBls12381({});
const using = (Expander: ExpanderForm) => ({ ...curve, spec: { ...curve.spec, Expander } });

test.each([
  ['XMD with SHA-384', Sha384Xmd, { expand: 'xmd', hash: sha384 }],
  ['XOF with SHAKE-256', Shake256Xof, { expand: 'xof', hash: shake256 }],
] as const)("a curve's hashes use %s if its spec says so", (_, Expander, inNoble) => {
  const { G1, G2, Fr, H1, H2, Hs, dst } = pairingSetting(using(Expander), createSuite('ps06', 'bls12-381', {}));
  const items = [utf8('a'), utf8('bc')];
  const message = prefixed(items);
  // noble's `hashToCurve` takes no other hash, so this is RFC 9380's definition from its parts.
  const hashed = ({ defaults, mapToCurve }) =>
    hash_to_field(message, 2, { ...defaults, ...inNoble, DST: dst('test') })
      .map((u) => mapToCurve(u.length === 1 ? u[0] : u))
      .reduce((P, Q) => P.add(Q))
      .toHex();
  const expected = hashed(bls12_381.G1);
  expect(hex(G1.encode(H1('test', ...items)))).toBe(expected);
  expect(hex(G2.encode(H2('test', ...items)))).toBe(hashed(bls12_381.G2));
  expect(Fr.encode(Hs('test', ...items))).toEqual(Fr.encode(Fr.reduce(new Expander(dst('test'), 48).expand(message))));
  const open = publicGroups(using(Expander)).G1;
  expect(hex(open.encode(open.hash(message, dst('test'))))).toBe(expected);
});

test("XMD with SHA-384 is noble's, around the ends of its blocks and for a tag of any length", () => {
  const random = seeded('xmd');
  for (const dst of [1, 78, 79, 255, 256].map(random)) {
    for (const length of [1, 48, 49, 72, 144, 300]) {
      const expander = new Sha384Xmd(dst, length);
      for (const message of [0, 98, 128, 300].map(random)) {
        const expected = expand_message_xmd(message, dst, length, sha384);
        expect(expander.expand(message.subarray(5), message.subarray(0, 5))).toEqual(expected);
      }
    }
  }
  expect(() => new Sha384Xmd(EMPTY, 48)).toThrow('tag is empty');
});

describeShared('published vectors', () => {
  test("RFC 9380's for XMD with SHA-512", () => {
    const { DST, tests } = vectors('rfc9380/expand_message_xmd_SHA512_38');
    const expanded = tests.map(({ msg, len_in_bytes }) => new Sha512Xmd(utf8(DST), +len_in_bytes).expand(utf8(msg)));
    expect(expanded).toHaveLength(10);
    expect(expanded.map(hex)).toEqual(tests.map(({ uniform_bytes }) => uniform_bytes));
  });

  test("BBS's hash to a scalar with SHAKE-256", () => {
    const { message, dst, scalar } = vectors('bbs/bls12-381-shake-256/h2s');
    const { Fr, spec } = using(Shake256Xof);
    expect(hex(Fr.encode(Fr.reduce(new spec.Expander(unhex(dst), spec.L.scalar).expand(unhex(message)))))).toBe(scalar);
  });
});
