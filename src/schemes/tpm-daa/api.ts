// The public types of `veilsig/tpm-daa`.
import type { Bytes } from '../../core/bytes.js';
import type { Data, Encoded } from '../../core/input.js';
import type { Engine } from '../../core/options.js';
import type * as group from '../../protocols/group/api.js';
import type { Store } from '../../stores/store.js';

/**
 * Carries one whole command to a TPM 2.0, and gives its whole response. The library never has two commands under way on
 * one function, so share one among all signers of a TPM.
 */
export type Send = (command: Bytes) => Promise<Uint8Array | ArrayBuffer>;

/** How to reach a TPM. */
export interface TpmOptions {
  /** The way to the TPM. */
  send: Send;
  /** Of the owner's hierarchy, in at most 64 bytes. Default: none. */
  ownerPassword?: Data;
  /** Of the endorsement hierarchy, which only attestation uses. Default: none. */
  endorsementPassword?: Data;
}

/** How to make a key in a TPM. */
export interface TpmKeyOptions extends TpmOptions {
  /** Makes a key that signs only what the TPM has hashed itself. Signatures look the same, and take longer. */
  restricted?: boolean;
}

/** Options of `requestJoin`. Without any, the key is made in software. */
export interface TpmJoinOptions extends Partial<TpmKeyOptions> {
  /** From `prepareJoin`. The join then uses that call's key. */
  prepared?: Encoded;
}

/** Options of `invite`. */
export interface TpmInviteOptions {
  /** How long the invitation lasts. Default: a day. */
  ttlMs?: number;
  /** Allows a name that has held a key to get new tags, which give a fresh vote and lift a ban by tag. */
  newIdentity?: boolean;
  /** From the member's `prepareJoin`. With `endorsementKey`, the invitation admits only this key, and only from that TPM. */
  tpmKey?: Encoded;
  /**
   * The TPM's endorsement key on P-256, as 65 bytes or SPKI in DER. Take it from your inventory or from a maker's
   * certificate that you have checked: on the member's word alone, it proves nothing.
   */
  endorsementKey?: Encoded;
}

/** Options of `setup`. */
export interface TpmDaaSetupOptions extends group.SetupOptions {
  /** An issuer's secret key from xaptum/ecdaa, for which to open books. Default: a new key. */
  issuerKey?: Encoded;
}

/** A signature with what it signs. */
export interface TpmDaaSigned extends group.Context {
  /** Its bytes, or hex. */
  signature: Encoded;
  /** The message itself. */
  message: Data;
}

/** A member whose key is in software. A scope must not be empty. */
export interface TpmDaaSigner extends Omit<group.Signer, 'sign'> {
  /**
   * Signs the message. It uses a coupon if one fits, and works without.
   *
   * @throws `invalid-argument` without a scope, if the message starts with three curve points.
   */
  sign(message: Data, context?: group.Context): Bytes;
}

/** A member whose key is in a TPM. It holds no handle between calls, so there is nothing to close. */
export interface TpmSigner {
  /**
   * Signs the message, under a scope of at most 124 bytes. Calls may overlap, and outlast a restart of the TPM.
   *
   * @throws `unavailable` or `busy` with the TPM's result code; `malformed` or `invalid-proof` for a bad response.
   */
  sign(message: Data, context?: group.Context): Promise<Bytes>;
}

/** Checks signatures against one group key. A tag is the pseudonym K, in 130 hex digits. */
export interface TpmDaaVerifier {
  /** Whether an unrevoked member signed. No value of `signature` makes it throw. */
  verify(signature: Encoded, message: Data, context?: group.Context): boolean;
  /**
   * Like `verify`, but throws the reason.
   *
   * @throws `invalid-signature`, also for another revision's; `revoked` for a leaked key or a blocked tag; `malformed`.
   */
  check(signature: Encoded, message: Data, context?: group.Context): group.Tags;
  /** The verdicts of `verify`, with the pairings of many signatures shared. */
  verifyMany(items: Iterable<TpmDaaSigned>): boolean[];
  /** Like `verifyMany`, with each signature's tag or the reason for refusing it. */
  checkMany(items: Iterable<TpmDaaSigned>): group.Verdict[];
}

/** Admits and revokes members. Any number of issuers may share one store. */
export interface TpmDaaIssuer extends Pick<group.Issuer, 'pardon' | 'revision' | 'members'> {
  /**
   * Makes the secret nonce that admits one member under `name`: 32 bytes of ASCII, or with attestation a value that only
   * the TPM can open.
   *
   * @throws `revoked` for a banned name; `invalid-argument` for a name that has held a key, without `newIdentity`, and
   * for a `tpmKey` or `endorsementKey` that is named but undefined; `duplicate` for a TPM that has joined under another name.
   */
  invite(name: string, options?: TpmInviteOptions): Promise<Bytes>;
  /**
   * Answers a request with the credential and its proof, under the current group key. The same request gets the same
   * answer until its invitation expires. Without attestation, a new request is tried against the open invitations, or only
   * those of `name`.
   *
   * @throws `invitation` if it answers none, or one that was used or cancelled; `duplicate` for a name, key or TPM that
   * has joined; `too-large` after 10,000 tries.
   */
  issue(request: Encoded, options?: { name?: string }): Promise<Bytes>;
  /**
   * Returns a new group key, under which only the remaining members get credentials. Idempotent, but for `lost`.
   *
   * @throws `unknown-member` for a name or a leaked key that the books lack, and then revokes nobody.
   */
  revoke(target: group.ByName<'refresh'> | group.ByLeakedKey | group.ByLoss): Promise<Bytes>;
  /**
   * The member's current credential and its proof, for `updateKey`.
   *
   * @throws `revoked`, or `unknown-member` for a name that never joined.
   */
  refresh(name: string): Promise<Bytes>;
  /** The current group key, or that of an earlier `revision`. */
  groupKey(options?: { revision?: number }): Promise<Bytes>;
}

/** The `tpm-daa` scheme on one backend. What members, issuers and verifiers exchange is xaptum/ecdaa's bytes, or hex. */
export interface TpmDaa extends Engine {
  /** `tpm-daa`. */
  readonly name: string;
  /** `bn-p256`. */
  readonly suite: string;
  /** Creates a group and opens its books in the store. */
  setup(options: TpmDaaSetupOptions): Promise<group.GroupKeys>;
  /** The issuer's role. A store without this group gives `wrong-group` on first use. */
  issuer(issuerKey: Encoded, options: { store: Store }): TpmDaaIssuer;
  /** Makes a key in the TPM before the invitation, for an issuer that wants attestation. */
  prepareJoin(
    groupKey: Encoded,
    options: TpmKeyOptions,
  ): Promise<{
    /** The key's public area, for the issuer's `invite`. */
    tpmKey: Bytes;
    /** The TPM's endorsement key on P-256, by which the issuer can look it up. It identifies the device. */
    endorsementKey: Bytes;
    /** Secret, to keep for `requestJoin`. */
    prepared: Bytes;
  }>;
  /**
   * A new member's step after the invitation. With `send` the key is made in the TPM, and otherwise in software.
   *
   * @throws `invitation` if the TPM cannot open an attested invitation.
   */
  requestJoin(
    groupKey: Encoded,
    invitation: Encoded,
    options?: TpmJoinOptions,
  ): Promise<{
    /** For the issuer's `issue`. */
    request: Bytes;
    /** Secret, to keep for `finishJoin`. */
    pending: Bytes;
  }>;
  /**
   * Checks the issuer's response and returns the secret member key. If the issuer has revoked since the request's group
   * key was fetched, pass the new `groupKey`.
   *
   * @throws `invalid-proof` if the response does not verify under that key, or is for another request.
   */
  finishJoin(pending: Encoded, response: Encoded, options?: { groupKey?: Encoded }): Promise<Bytes>;
  /**
   * Returns the member key for another group key of its group. That needs `refresh`, from the issuer, and no TPM.
   *
   * @throws `stale-key` for a missing `refresh`; `invalid-proof` for one of another member or revision.
   */
  updateKey(memberKey: Encoded, groupKey: Encoded, refresh?: Encoded): Promise<Bytes>;
  /** The member key for a secret key and credential of xaptum/ecdaa. The credential may have its proof behind it. */
  importKey(groupKey: Encoded, secretKey: Encoded, credential: Encoded): Bytes;
  /** A software member's key, as xaptum/ecdaa keeps it. */
  exportKey(memberKey: Encoded): {
    /** f, which is also the key's entry among `leakedKeys`. */
    secretKey: Bytes;
    /** A, B, C and D. */
    credential: Bytes;
  };
  /** The member's public identity, which `members` lists. */
  identity(memberKey: Encoded): string;
  /** The role of a member whose key is in software. */
  signer(memberKey: Encoded): TpmDaaSigner;
  /**
   * The role of a member whose key is in a TPM. Keep it for many signatures.
   *
   * @throws `invalid-argument` if this TPM does not hold the key, or for a wrong password.
   */
  tpmSigner(memberKey: Encoded, options: TpmOptions): Promise<TpmSigner>;
  /** A verifier's role. The group key may lack its proof. A leaked key is f, or a software member's key. */
  verifier(groupKey: Encoded, local?: group.LocalRevocation): TpmDaaVerifier;
}
