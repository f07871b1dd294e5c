// The functions of @digitalbazaar/bbs-signatures 3, on `bbs`. As there, a missing or mistyped field is a TypeError, and
// other fields are ignored.
import { type Bytes, equalBytes, toHex } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { type Encoded, viewOf } from '../../core/input.js';
import { lazily } from '../../core/lazily.js';
import { isTextFile } from '../../formats/pasted.js';
import type { Bbs, BbsKeyPair } from './api.js';
import { CIPHERSUITES as SUITES } from './ciphersuites.js';
import { bbs } from './plain.js';

/** The names of the two ciphersuites. */
export const CIPHERSUITES = {
  /** With SHAKE-256. */
  BLS12381_SHAKE256: 'BLS12-381-SHAKE-256',
  /** With SHA-256, as in `bbs-2023`. */
  BLS12381_SHA256: 'BLS12-381-SHA-256',
} as const;

/** Every field that a function takes. */
export interface Fields {
  /** A value or a key of `CIPHERSUITES`, or the draft's `ciphersuite_id`. */
  ciphersuite: string;
  /** At least 32 secret bytes. Default: random. */
  seed?: Uint8Array;
  /** 32 bytes. */
  secretKey: Uint8Array;
  /** 96 bytes. */
  publicKey: Uint8Array;
  /** 80 bytes. */
  signature: Uint8Array;
  /** From `deriveProof`. */
  proof: Uint8Array;
  /** May be empty. */
  header: Uint8Array;
  /** May be empty. */
  presentationHeader: Uint8Array;
  /** All signed messages: at most 2,048. */
  messages: Uint8Array[];
  /** One for each of `disclosedMessageIndexes`. */
  disclosedMessages: Uint8Array[];
  /** In ascending order. */
  disclosedMessageIndexes: number[];
}

const SCHEMES = /* @__PURE__ */ (
  [
    ['BLS12381_SHA256', 'sha-256'],
    ['BLS12381_SHAKE256', 'shake-256'],
  ] as const
).map(([key, ciphersuite]) => ({
  names: [key, CIPHERSUITES[key], SUITES[ciphersuite].id] as unknown[],
  load: lazily(() => bbs({ ciphersuite })),
}));

function mistyped(name: string, type: string): never {
  throw new TypeError(`"${name}" must be ${type}.`);
}

const schemeFor = (given?: Pick<Fields, 'ciphersuite'>): Promise<Bbs> =>
  SCHEMES.find(({ names }) => names.includes(given?.ciphersuite))?.load() ??
  mistyped('ciphersuite', Object.values(CIPHERSUITES).join(' or '));

/** A copy, since the caller may reuse its buffer while the kernel loads. */
const bytes = (value: unknown, name: string): Bytes =>
  new Uint8Array((ArrayBuffer.isView(value) && viewOf(value)) || mistyped(name, 'a Uint8Array'));

/** `bbs` would decode a file of hex, and so pass a credential that the original refuses. In hex, it stays the bytes it is. */
function encoded(value: unknown, name: string): Encoded {
  const copy = bytes(value, name);
  return isTextFile(copy) ? toHex(copy) : copy;
}

const index = (value: unknown, name: string): number =>
  typeof value === 'number' ? value : mistyped(name, 'a number');

const arrayOf =
  <T>(item: (value: unknown, name: string) => T) =>
  (value: unknown, name: string): T[] =>
    Array.isArray(value) ? Array.from(value, (entry, i) => item(entry, `${name}[${i}]`)) : mistyped(name, 'an array');

const READERS: Partial<Record<keyof Fields, (value: unknown, name: string) => unknown>> = {
  secretKey: encoded,
  publicKey: encoded,
  signature: encoded,
  proof: encoded,
  messages: /* @__PURE__ */ arrayOf(bytes),
  disclosedMessages: /* @__PURE__ */ arrayOf(bytes),
  disclosedMessageIndexes: /* @__PURE__ */ arrayOf(index),
};

type Value = 'secretKey' | 'publicKey' | 'signature' | 'proof';
type Read = Required<Omit<Fields, Value>> & Record<Value, Encoded>;

function fieldsOf<Name extends keyof Fields>(given: Partial<Fields>, ...names: Name[]): Pick<Read, Name> {
  const entries = names.map((name) => [name, (READERS[name] ?? bytes)(given?.[name], name)]);
  return Object.fromEntries(entries);
}

/** A key pair, from `seed` or at random. */
export async function generateKeyPair(given: Pick<Fields, 'ciphersuite' | 'seed'>): Promise<BbsKeyPair> {
  // In hex, `keygen` takes any bytes, even those of a text file.
  const material = given?.seed == null ? undefined : toHex(bytes(given.seed, 'seed'));
  return (await schemeFor(given)).keygen(material);
}

/** The public key. A secret key that is not below the group's order is refused, where the original reduces it. */
export async function secretKeyToPublicKey(given: Pick<Fields, 'ciphersuite' | 'secretKey'>): Promise<Bytes> {
  const { secretKey } = fieldsOf(given, 'secretKey');
  return (await schemeFor(given)).publicKey(secretKey);
}

/** The signature. A `publicKey` that is not that of `secretKey` is refused. */
export async function sign(
  given: Pick<Fields, 'ciphersuite' | 'secretKey' | 'header' | 'messages'> & Partial<Pick<Fields, 'publicKey'>>,
): Promise<Bytes> {
  const { secretKey, header, messages } = fieldsOf(given, 'secretKey', 'header', 'messages');
  const publicKey = given.publicKey === undefined ? undefined : bytes(given.publicKey, 'publicKey');
  const b = await schemeFor(given);
  if (publicKey && !equalBytes(publicKey, b.publicKey(secretKey))) {
    fail('invalid-argument', 'publicKey does not belong to secretKey, so the signature would not verify');
  }
  return b.sign(secretKey, messages, { header });
}

/** Whether the signature holds. A damaged key or signature gives `false`, where the original throws. */
export async function verifySignature(
  given: Pick<Fields, 'ciphersuite' | 'publicKey' | 'signature' | 'header' | 'messages'>,
): Promise<boolean> {
  const { publicKey, signature, header, messages } = fieldsOf(given, 'publicKey', 'signature', 'header', 'messages');
  return (await schemeFor(given)).verify(publicKey, signature, messages, { header });
}

/** A proof. A bad signature or bad indexes are refused, where the original gives a proof that does not verify. */
export async function deriveProof(
  given: Omit<Fields, 'seed' | 'secretKey' | 'proof' | 'disclosedMessages'>,
): Promise<Bytes> {
  const { publicKey, signature, messages } = fieldsOf(given, 'publicKey', 'signature', 'messages');
  const headers = fieldsOf(given, 'header', 'presentationHeader');
  const disclose = fieldsOf(given, 'disclosedMessageIndexes').disclosedMessageIndexes;
  return (await schemeFor(given)).prove(publicKey, signature, messages, { ...headers, disclose });
}

/** Whether the proof holds. A damaged key or proof, or indexes that do not fit, give `false`, where the original throws. */
export async function verifyProof(
  given: Omit<Fields, 'seed' | 'secretKey' | 'signature' | 'messages'>,
): Promise<boolean> {
  const { publicKey, proof, disclosedMessages } = fieldsOf(given, 'publicKey', 'proof', 'disclosedMessages');
  const headers = fieldsOf(given, 'header', 'presentationHeader');
  const indexes = fieldsOf(given, 'disclosedMessageIndexes').disclosedMessageIndexes;
  const b = await schemeFor(given);
  if (indexes.length !== disclosedMessages.length) return false;
  const disclosed = indexes.map((i, k) => [i, disclosedMessages[k]] as const);
  return b.verifyProof(publicKey, proof, disclosed, headers);
}
