// Feeds altered values to the targets, on the checked kernels. Each must end in a VeilsigError or an answer: never in
// another exception or a trap, never in accepting an altered signature, and never otherwise than on the fallback.

import { fromText, toText, VeilsigError } from '../../src/entries/index.js';
import { decodeHeader, HEADER_SIZE } from '../../src/formats/header.js';
import { fieldsOf, Wire } from '../../src/formats/wire.js';
import { moduleOf } from '../math/curves/engines.js';
import { hex, seeded } from '../support/basics.js';
import { diceOf, mutated, mutatedText } from './mutate.js';
import { targetsOn } from './targets.js';

/** The fallback is many times slower, so it repeats only one case in so many. */
const COMPARED = 16;

/** Starts afresh for each use of a target, so that a case repeats, and both backends draw the same. */
let random = seeded(0);
const unsafeRandom = (length) => random(length);

const bytesOf = (good) => (typeof good === 'string' ? fromText(good) : new Uint8Array(good));
const bodyOf = (good) =>
  typeof good === 'string' ? fieldsOf(fromText(good), decodeHeader(fromText(good)).kind) : good;

function inputFor({ good }, donor, dice) {
  const bytes = bytesOf(good);
  const choice = dice.below(20);
  if (choice === 0) return mutatedText(typeof good === 'string' ? good : hex(good), dice);
  if (choice === 1 || typeof good !== 'string') return mutated(bytes, bytesOf(donor.good), dice);
  if (choice === 2) return bytes.with(dice.below(HEADER_SIZE), dice.below(50));
  const { scheme, suite, kind } = decodeHeader(bytes);
  const value = new Wire(scheme, suite).write(kind, mutated(bodyOf(good), bodyOf(donor.good), dice));
  return choice === 3 ? toText(value) : value;
}

/** `accepted`, with the answer if that is text; `refused`; the code of a VeilsigError; or `threw` and what. */
export async function outcomeOf({ use }, input, seed = '') {
  random = seeded(`${seed}/random`);
  try {
    const answer = await use(input);
    if (answer === false || answer === null) return 'refused';
    return typeof answer === 'string' ? `accepted ${answer}` : 'accepted';
  } catch (error) {
    const foreign = !(error instanceof VeilsigError) || error.cause instanceof WebAssembly.RuntimeError;
    return foreign ? `threw ${error?.stack}` : error.code;
  }
}

/** Runs one case, which the target and `seed` determine. `twin` is the same target on the fallback. */
export async function runCase(target, twin, donors, seed) {
  const dice = diceOf(seed);
  const input = inputFor(target, dice.pick(donors), dice);
  const outcome = await outcomeOf(target, input, seed);
  // Text may be another spelling of the good value.
  const altered = typeof input !== 'string' && hex(input) !== hex(bytesOf(target.good));
  const other = dice.below(COMPARED) === 0 ? await outcomeOf(twin, input, seed) : outcome;
  const fault =
    (outcome.startsWith('threw') && outcome) ||
    (target.sealed && altered && outcome.startsWith('accepted') && 'accepted an altered value') ||
    (other !== outcome && `wasm: ${outcome}, fallback: ${other}`);
  const shown = () => (typeof input === 'string' ? JSON.stringify(input) : hex(input)).slice(0, 8000);
  return {
    outcome: outcome.split(' ')[0],
    finding: fault ? `${target.name}, case ${seed}: ${fault}\n${shown()}` : undefined,
  };
}

export async function createFuzzer(suites = ['bls12-381', 'bn254', 'rsa-2048', 'rsa-3072']) {
  const modules = ['bls12-381', 'bn254', 'bn-p256', 'p256', 'p384', 'rsa'].map((kernel) => moduleOf(kernel, 'checked'));
  const targets = await targetsOn({ backend: 'wasm', modules, unsafeRandom }, suites);
  const twins = await targetsOn({ backend: 'js', unsafeRandom }, suites);
  const family = ({ name }) => name.split(' ', 2).join();
  const donors = targets.map((target) => targets.filter((other) => family(other) === family(target)));
  return { targets, run: (index, seed) => runCase(targets[index], twins[index], donors[index], `${seed}/${index}`) };
}
