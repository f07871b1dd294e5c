// What a token type gives the roles: its equations on bare bytes. Each type is a chunk of its own.
import type { Bytes } from '../../core/bytes.js';
import type { Engine } from '../../core/options.js';
import type { Random } from '../../core/random.js';
import type { Pacer } from '../../core/task.js';
import type { Type } from './wire.js';

export interface Keyed {
  /** The `token-key`. */
  publicKey: Bytes;
  keyId: Bytes;
}

/** One token in the making. `kept` is what the client needs to unblind it. */
export interface Pending {
  input: Uint8Array;
  kept: Uint8Array;
}

/** An answer to several blinded elements. Type 2 takes one at a time, and has no proof. */
export interface Evaluation {
  evaluated: Uint8Array[];
  proof: Uint8Array;
}

export interface Blinder extends Keyed {
  blind(input: Uint8Array): { blinded: Bytes; kept: Bytes };
  /** The authenticators. Throws unless the issuer used this key. */
  finalize(pending: Pending[], evaluation: Evaluation): Bytes[];
}

export interface Signer extends Keyed {
  sign(blinded: Uint8Array[]): Evaluation;
}

export interface Verifier extends Keyed {
  verifies(input: Uint8Array, authenticator: Uint8Array): boolean;
}

export interface TokenType extends Engine {
  type: Type;
  random: Random;
  keptSize: number;
  keygen(pacer: Pacer): Promise<{ secretKey: Bytes; publicKey: Bytes }>;
  /** The bytes of a public key as a caller gives it, possibly sharing the caller's memory. */
  publicBytes(publicKey: unknown): Uint8Array;
  /** Checks the key. It remembers the last few, with their tables. */
  blinder(publicKey: Uint8Array): Blinder;
  signer(secretKey: unknown): Signer;
  /** Takes the secret key in type 1, and the public key in type 2. */
  verifier(key: unknown): Verifier;
}
