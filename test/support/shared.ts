// The conformance vectors and sample data live beside the checkout, in ../shared, and are read in place.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';

export const sharedPath = (path) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

const present = existsSync(sharedPath('vectors'));
if (!present && process.env.CI) throw new Error('../shared is missing, and its tests must not be skipped in CI');

/** `describe` for tests that read ../shared. Read it inside the tests, since a skipped block is still collected. */
export const describeShared = (name, tests) =>
  present ? describe(name, tests) : describe.skip(`${name} (needs ../shared)`, tests);

export const vectors = (name) => JSON.parse(readFileSync(sharedPath(`vectors/${name}.json`), 'utf8'));
