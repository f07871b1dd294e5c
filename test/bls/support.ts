import { bls } from '../../src/entries/bls.js';
import { BACKENDS, seeded } from '../support/basics.js';

export const VARIANTS = ['min-pk', 'min-sig'];
export const CIPHERSUITES = ['basic', 'augmented', 'pop'];
export const SETTINGS = BACKENDS.flatMap((backend) => VARIANTS.map((variant) => ({ backend, variant })));

const BY_ENDING = { NUL_: 'basic', AUG_: 'augmented', POP_: 'pop' };

/** The ciphersuite that a standard tag names. The tag is not passed on, so the default one is what gets tested. */
export const forTag = (backend, { variant, dst }) => bls({ backend, variant, ciphersuite: BY_ENDING[dst.slice(-4)] });

/** `count` signers, each with a signature on `messageOf(i)`. */
export function signedBy(b, count, messageOf = (i) => `message ${i}`) {
  const random = seeded('bls signers');
  return Array.from({ length: count }, (_, i) => {
    const keys = b.keygen(random(32));
    return { ...keys, message: messageOf(i), signature: b.sign(keys.secretKey, messageOf(i)) };
  });
}

export const column = (rows, name) => rows.map((row) => row[name]);
