import { describe, expect, test } from 'vitest';
import { VeilsigError } from '../../../src/entries/index.js';
import { pairingGroups } from '../../../src/entries/pairing.js';
import { hex, unhex } from '../../support/basics.js';
import { describeShared, vectors } from '../../support/shared.js';
import { bigEndian, ENGINES, integer, load, NOBLE, optionsFor } from './engines.js';

/** The two layouts of Ethereum's precompiles: bytes per coefficient, and the order of an element of Fp2. */
const EIP_2537 = { curve: 'bls12-381', size: 64, order: ['c0', 'c1'] };
const EIP_197 = { curve: 'bn254', size: 32, order: ['c1', 'c0'] };

class WrongLength extends Error {}

/** A precompile's operations on top of `veilsig/pairing`. */
async function precompiles({ curve, size, order }, engine) {
  const groups = await pairingGroups(optionsFor(curve, engine));

  function reader(input) {
    let at = 0;
    const take = (length) => {
      at += length;
      if (at > input.length) throw new WrongLength();
      return input.subarray(at - length, at);
    };
    const coordinate = (name) =>
      name === 'G1' ? integer(take(size)) : Object.fromEntries(order.map((part) => [part, integer(take(size))]));
    const affine = (name) => ({ x: coordinate(name), y: coordinate(name) });
    const all = (read) => {
      const items = [];
      while (at < input.length || (items.length === 0 && size === 64)) items.push(read());
      return items;
    };
    return { affine, all, point: (name) => groups[name].fromAffine(affine(name)), scalar: () => take(32) };
  }

  function write(name, point) {
    const { x, y } = groups[name].toAffine(point);
    const parts = [x, y].flatMap((c) => (name === 'G1' ? [c] : order.map((part) => c[part])));
    return parts.map((part) => hex(bigEndian(part, size))).join('');
  }

  const exactly = (count, items) => {
    if (items.length !== count) throw new WrongLength();
    return items;
  };
  const terms = (name, input) => {
    const r = reader(input);
    return r.all(() => [r.point(name), r.scalar()]);
  };

  return {
    reader,
    add(name, input) {
      const r = reader(input);
      const points = r.all(() => r.point(name));
      return write(name, groups[name].add(...exactly(2, points)));
    },
    mul: (name, input) => write(name, groups[name].mul(...exactly(1, terms(name, input))[0])),
    msm(name, input) {
      const read = terms(name, input);
      const [points, scalars] = [0, 1].map((i) => read.map((term) => term[i]));
      return write(name, groups[name].msmVartime(points, scalars));
    },
    pairing(_name, input) {
      const r = reader(input);
      const product = groups.pairingProduct(r.all(() => [r.point('G1'), r.point('G2')]));
      return hex(bigEndian(BigInt(groups.GT.equals(product, groups.GT.one)), 32));
    },
  };
}

const padded = (input, length) => Uint8Array.from({ length }, (_, i) => input[i] ?? 0);

/** A refusal by the library, or by the layout where the vector is about the length. */
function expectRefusal(call, { Name, ExpectedError }) {
  expect(call, Name).toThrow(/length|size/i.test(ExpectedError + Name) ? Error : VeilsigError);
}

function nonEmpty(cases) {
  expect(cases.length).toBeGreaterThan(0);
  return cases;
}

describeShared('public vectors', () => {
  describe.each(ENGINES)('%s', (engine) => {
    test.each(['G1', 'G2'])('EIP-2537 additions in %s, refusing points outside the subgroup', async (name) => {
      const ours = await precompiles(EIP_2537, engine);
      const { Point } = NOBLE['bls12-381'][name];
      for (const { Name, Input, Expected } of nonEmpty(vectors(`eip2537/add_${name}_bls`))) {
        const r = ours.reader(unhex(Input));
        const inside = r.all(() => r.affine(name)).every((point) => Point.fromAffine(point).isTorsionFree());
        if (inside) expect(ours.add(name, unhex(Input)), Name).toBe(Expected);
        else expect(() => ours.add(name, unhex(Input)), Name).toThrow(/subgroup/);
      }
    });

    test.each([
      ['eip2537/mul_G1_bls', 'mul', 'G1'],
      ['eip2537/mul_G2_bls', 'mul', 'G2'],
      ['eip2537/msm_G1_bls', 'msm', 'G1'],
      ['eip2537/msm_G2_bls', 'msm', 'G2'],
      ['eip2537/pairing_check_bls', 'pairing'],
      ['go-ethereum/blsG1MultiExp', 'msm', 'G1'],
      ['go-ethereum/blsG2MultiExp', 'msm', 'G2'],
    ])('%s', async (file, operation, name) => {
      const ours = await precompiles(EIP_2537, engine);
      for (const { Name, Input, Expected } of nonEmpty(vectors(file))) {
        expect(ours[operation](name, unhex(Input)), Name).toBe(Expected);
      }
    });

    test.each([
      ...['add', 'mul', 'msm'].flatMap((operation) =>
        ['G1', 'G2'].map((name) => [`${operation}_${name}`, operation, name]),
      ),
      ['pairing_check', 'pairing'],
    ])('EIP-2537 refusals of %s', async (file, operation, name) => {
      const ours = await precompiles(EIP_2537, engine);
      for (const vector of nonEmpty(vectors(`eip2537/fail-${file}_bls`))) {
        expectRefusal(() => ours[operation](name, unhex(vector.Input)), vector);
      }
    });

    // The library maps only what it has hashed, so the refusals of malformed field elements have nothing to call.
    test.each([
      ['map_fp_to_G1_bls', 'G1'],
      ['map_fp2_to_G2_bls', 'G2'],
    ])('EIP-2537 %s', async (file, name) => {
      const group = (await load('bls12-381', engine))[name];
      for (const { Name, Input, Expected } of nonEmpty(vectors(`eip2537/${file}`))) {
        const parts = hex(group.toCoordinates(group.fromUniform(unhex(Input)))).match(/.{96}/g);
        const ordered = name === 'G1' ? parts : [parts[1], parts[0], parts[3], parts[2]];
        expect(ordered.map((part) => part.padStart(128, '0')).join(''), Name).toBe(Expected);
      }
    });

    test('EIP-196 and EIP-197 on BN254', async () => {
      const ours = await precompiles(EIP_197, engine);
      const run = {
        bn256Add: (input) => ours.add('G1', padded(input, 128)),
        bn256ScalarMul: (input) => ours.mul('G1', padded(input, 96)),
        bn256Pairing: (input) => ours.pairing('', input),
      };
      for (const [file, operation] of Object.entries(run)) {
        for (const { Name, Input, Expected } of nonEmpty(vectors(`go-ethereum/${file}`))) {
          expect(operation(unhex(Input)), Name).toBe(Expected);
        }
      }
      for (const vector of nonEmpty(vectors('constructed/bn254-precompile-fail'))) {
        const [, operation] = Object.entries(run).find(([file]) =>
          file.toLowerCase().includes(vector.op.toLowerCase()),
        );
        expectRefusal(() => operation(unhex(vector.Input)), vector);
      }
    });

    test.each([
      ['rfc9380/BLS12381G1_XMD-SHA-256_SSWU', 'bls12-381', 'G1'],
      ['rfc9380/BLS12381G2_XMD-SHA-256_SSWU', 'bls12-381', 'G2'],
      ['rfc9380/P256_XMD-SHA-256_SSWU', 'p256', 'G1'],
      ['bn254-hash-to-curve/BN254G1_XMD-SHA-256_SVDW', 'bn254', 'G1'],
      ['bn254-hash-to-curve/BN254G2_XMD-SHA-256_SVDW', 'bn254', 'G2'],
    ])('%s', async (file, curve, name) => {
      const { [name]: group, spec } = await load(curve, engine);
      const { fieldSize: size, Expander } = spec;
      for (const [mode, length] of [
        ['RO', group.uniformSize],
        ['NU', group.uniformSize / 2],
      ]) {
        const { dst, vectors: cases } = vectors(`${file}_${mode}`);
        for (const { msg, P } of nonEmpty(cases)) {
          const parts = [P.x, P.y].flatMap((c) => c.split(',').reverse());
          const expected = parts.map((part) => hex(bigEndian(BigInt(part), size))).join('');
          const point = group.fromUniform(new Expander(Buffer.from(dst), length).expand(Buffer.from(msg)));
          expect(hex(group.toCoordinates(point)), `${mode} ${msg}`).toBe(expected);
          if (mode === 'NU' || curve === 'p256') continue;
          const open = (await pairingGroups(optionsFor(curve, engine)))[name];
          expect(open.encode(open.hash(msg, dst))).toEqual(group.encode(point));
        }
      }
    });

    test("RFC 9380's hash to P-384", async () => {
      const { G1, spec } = await load('p384', engine);
      const { dst, vectors: cases } = vectors('privacy-pass/P384_XMD-SHA-384_SSWU_RO');
      const expander = new spec.Expander(Buffer.from(dst), G1.uniformSize);
      for (const { msg, P } of nonEmpty(cases)) {
        expect(hex(G1.toCoordinates(G1.fromUniform(expander.expand(Buffer.from(msg)))))).toBe(
          hex(unhex(P.x)) + hex(unhex(P.y)),
        );
      }
    });

    test.each([
      ['G1', 'pubkey'],
      ['G2', 'signature'],
    ])("Ethereum's encodings of %s", async (name, field) => {
      const group = (await pairingGroups(optionsFor('bls12-381', engine)))[name];
      for (const { name: title, input, output } of nonEmpty(vectors(`bls-ethereum/deserialization_${name}`))) {
        const bytes = unhex(input[field]);
        if (output) expect(group.encode(group.decode(bytes)), title).toEqual(bytes);
        else expect(() => group.decode(bytes), title).toThrow(VeilsigError);
      }
    });

    test('pairing values', async () => {
      const joined = (coefficients) => coefficients.map((c) => hex(unhex(c))).join('');
      for (const [curve, expected] of [
        ['bls12-381', vectors('pairing/bls12-381').eCubed],
        ['bn254', vectors('constructed/bn254-pairing').eFast],
      ]) {
        const { G1, G2, GT, pairing } = await pairingGroups(optionsFor(curve, engine));
        expect(hex(GT.encode(pairing(G1.base, G2.base)))).toBe(joined(expected));
      }
      const { G1, G2, GT, pairing } = await pairingGroups(optionsFor('bls12-381', engine));
      for (const { k, eCubed } of nonEmpty(vectors('pairing/bls12-381-multiples'))) {
        expect(hex(GT.encode(pairing(G1.mul(G1.base, BigInt(k)), G2.mul(G2.base, BigInt(k)))))).toBe(joined(eCubed));
      }
    });
  });
});
