// A short run of the fuzzer, with a fixed seed. `npm run fuzz` makes a long one.
import { expect, test } from 'vitest';
import { fromText } from '../../src/entries/index.js';
import { createFuzzer, outcomeOf, runCase } from './fuzzer.js';

const ROUNDS = 2;

const { targets, run } = await createFuzzer(['bn254', 'rsa-2048']);
const chosen = [...targets.entries()].filter(([, { name }]) => !/ record [1-9]/.test(name));

test('every target takes its good value', async () => {
  for (const [, target] of chosen) expect(await outcomeOf(target, target.good), target.name).toMatch(/^accepted/);
});

test('altered values get a VeilsigError or an answer, and reach past the checksum', async () => {
  const results = [];
  for (const [index] of chosen)
    for (let round = 0; round < ROUNDS; round++) results.push(await run(index, `ci/${round}`));
  expect(results.flatMap(({ finding }) => finding ?? [])).toEqual([]);
  const outcomes = results.map(({ outcome }) => outcome);
  expect(outcomes).toEqual(expect.arrayContaining(['malformed', 'invalid-proof', 'refused', 'accepted']));
});

test.each([
  ['threw RangeError', (x) => new Uint8Array(-x.length - 1), undefined],
  ['accepted an altered value', () => true, undefined],
  ['wasm: refused, fallback: accepted', () => false, () => true],
])('the fuzzer reports: %s', async (fault, use, twin) => {
  const target = { name: 'faulty', good: fromText(targets[0].good), sealed: true, use };
  const results = await Promise.all(
    Array.from({ length: 100 }, (_, seed) => runCase(target, { use: twin ?? use }, [target], seed)),
  );
  expect(results.map(({ finding }) => finding).join()).toContain(fault);
});
