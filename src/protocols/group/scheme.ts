// What a group signature scheme supplies: its equations. The protocol does the rest: headers, checks on arguments, the
// books, epochs, coupons and batches. All bytes here are fields alone, without header or checksum.
//
// A scheme refuses by throwing a VeilsigError. The protocol runs `commit` with its stages, `verify`, `batch`, `matcher`'s
// test, `certified` and `tag` inside `scoped`, so whatever they cache must be kept. Everything else runs outside.
import type { Struct } from '../../core/codec.js';
import type { Engine } from '../../core/options.js';
import type { Pacer } from '../../core/task.js';
import type { CurveSetting } from '../../proofs/curve-setting.js';
import type { Suite } from '../../proofs/suite.js';
import type { RevocationMethod } from './api.js';

type Later<T> = T | Promise<T>;
type Given = Readonly<Record<string, unknown>>;

/** The group's public key in one epoch, decoded. */
export interface Gpk {
  /** The hash of the key of epoch 0, which names the group. */
  readonly gid0: Uint8Array;
  /** In a scheme with `ownOpenerKey`, the `key` that `setup` was given, or its `name`. The opener checks that it is theirs. */
  readonly openerKey?: Uint8Array;
}

/** A public value of a join, or several that are hashed together. */
export type Joined = Uint8Array | readonly Uint8Array[];

/** What a join proof is bound to. */
export interface Ticket {
  readonly nonce: Uint8Array;
  readonly name: Uint8Array;
  /** In a scheme with `attributes`, the value of each. */
  readonly attributes?: Attributes;
}

/** Values by name, in NFC and sorted by name. */
export type Attributes = readonly { readonly name: string; readonly value: string }[];

/** A signature's context. */
export interface Terms {
  readonly scope: Uint8Array | undefined;
  /** Only in a scheme with `pseudonym`. */
  readonly link?: Uint8Array;
  /** Only in a scheme with `attributes`. */
  readonly disclosed?: Attributes;
}

/** What a signature is bound to. */
export interface Binding extends Terms {
  /** `00` without a scope, `01 ‖ scope` with one. */
  readonly sc: Uint8Array;
  /** SHA-256 of the message. */
  readonly mh: Uint8Array;
}

/** What an opening proof is bound to. */
export interface Claim extends Binding {
  readonly name: Uint8Array;
  /** The signature's fields. */
  readonly signature: Uint8Array;
}

/** What the opener may read about a member. */
export interface Entry {
  /** What `Opening.index` will compute from a signature. Schemes that search have none. */
  readonly index?: Uint8Array;
  readonly value: Uint8Array;
}

export interface Admission {
  /** The member's public join value. Its hash is the identity, and no two members may share it. */
  readonly identity: Joined;
  /** In a scheme with `device`: that value, and the part of the identity that fixes the member's tags. */
  readonly device?: { readonly value: Joined; readonly tagged: Uint8Array };
  /** Goes to the member. */
  readonly credential: Uint8Array;
  /** What the issuer keeps, to revoke and refresh with. */
  readonly record: Uint8Array;
  readonly entry?: Entry;
  /** A choice of the issuer that must never repeat. If it has been made before, `admit` is called again. */
  readonly unique?: Uint8Array;
}

export interface Join<G, Key> {
  /** The options of `requestJoin` in this scheme. */
  readonly options?: readonly string[];
  /** The member's move, with the caller's options unchecked. `secret` comes back to `finish`. */
  request(group: G, ticket: Ticket, options: Given): { request: Uint8Array; secret: Uint8Array };
  /** The issuer's move, with its secret in the epoch of the request. */
  admit(issuerSecret: Uint8Array, group: G, ticket: Ticket, request: Uint8Array, pacer: Pacer): Later<Admission>;
  /** Assembles the key. The protocol then asks `certified`. */
  finish(group: G, secret: Uint8Array, credential: Uint8Array): Key;
}

/** A coupon's last stage: hashes the challenge and returns the signature's fields. Called at most once. */
export type Respond = (binding: Binding) => Uint8Array[];

/** The coupon of a scheme with tags, before its scope and link are known. Called at most once. */
export interface PartialCoupon {
  forScope(scope: Uint8Array | undefined, link?: Uint8Array): Respond;
}

/** One move to the next epoch. */
export interface Step {
  /** What members need for an update, such as the revoked exponent, or the fresh randomness of a refresh. */
  readonly record: Uint8Array;
  readonly state: Uint8Array;
}

/** Revocation by a list of tokens that verifiers test each signature against. */
export interface TokenList<G, Key, Sig> {
  readonly tokenSize: number;
  ofKey(group: G, key: Key): Uint8Array;
  /** Absent where the issuer cannot know a member's token. */
  ofRecord?(group: G, record: Uint8Array): Uint8Array;
  /** In its place, the public join value of a token's holder. */
  identity?(group: G, token: Uint8Array): Uint8Array;
  /** Checks at least one packed token, and returns the test of whether a signature's author is among them. */
  matcher(group: G, tokens: Uint8Array): (signature: Sig) => boolean;
}

/** Revocation by published records, from which the remaining members compute their next keys. */
export interface Update<G, Key> {
  /** A member's record starts with a mark of this size, and a step's record is the marks of those whom it revokes. */
  readonly markSize: number;
  /** Whether the steps lead on from this group. */
  follows(from: G, steps: Step[], pacer: Pacer): Promise<boolean>;
  /** The steps, from `group` on, that shut out the members with these records. `checkpoint` needs `generations`. */
  revoke(secret: Uint8Array, group: G, records: Uint8Array[], pacer: Pacer, checkpoint?: Uint8Array): Promise<Step[]>;
  /** Checks the steps and follows them, reporting progress. Throws `revoked`. */
  apply(key: Key, from: G, steps: Step[], pacer: Pacer): Promise<Key>;
}

type Reissued = Pick<Admission, 'credential' | 'entry'>;

/** Revocation by a new epoch, in which only the remaining members get credentials. */
export interface Refresh<G, Key> {
  /** Whether `reissue` gives an entry, without which the opener cannot name the member in that epoch. */
  readonly files?: true;
  /** The issuer's secret in a later epoch, if it differs. `seed` is public and fresh, or empty in a stored epoch. */
  secret?(issuerSecret: Uint8Array, epoch: number, seed: Uint8Array): Uint8Array;
  /** The state of an epoch with this secret and seed. */
  state(secret: Uint8Array, seed: Uint8Array, origin: G, epoch: number): Uint8Array;
  /** Whether the group is in an epoch with this secret and seed. */
  fits(secret: Uint8Array, seed: Uint8Array, group: G): boolean;
  /** A credential for `group`, from a record that was made with the secret `joined`. */
  reissue(joined: Uint8Array, record: Uint8Array, secret: Uint8Array, group: G): Reissued;
  apply(key: Key, group: G, credential: Uint8Array): Key;
}

/**
 * For schemes whose issuer key can be replaced. A rotation is a step among the updates, which `Update.follows` knows. It
 * gives each member a new mark, so a mark comes from the issuer's secret, and not from the start of a record.
 */
export interface Generations<G, Key> {
  /** What a state says of its generation, unchecked. */
  of(state: Uint8Array): { number: number; firstEpoch: number };
  numberOf(issuerSecret: Uint8Array): number;
  /** Whether this is the secret of the group's generation. */
  fits(issuerSecret: Uint8Array, group: G): boolean;
  /** Whether the updates that this secret has been through give the group's state. */
  reaches(issuerSecret: Uint8Array, group: G): boolean;
  /** The issuer's secret one update later. */
  after(secret: Uint8Array, step: Step): Uint8Array;
  /** The issuer's secret in a generation. It refuses another group's root. */
  secret(rootSecret: Uint8Array, origin: G, number: number, seed: Uint8Array): Uint8Array;
  /** The step from the last epoch of a generation to the first of that with this secret. */
  start(rootSecret: Uint8Array, issuerSecret: Uint8Array, last: G, checkpoint: Uint8Array): Step;
  /** The checkpoint that a step carries, or nothing. */
  checkpointOf(step: Step): Uint8Array;
  mark(issuerSecret: Uint8Array, record: Uint8Array): Uint8Array;
  /** A member's credential in the epoch of this secret. */
  credential(secret: Uint8Array, origin: G, record: Uint8Array): Uint8Array;
  /** A member's entry for the generation, if the group has an opener. */
  entry(issuerSecret: Uint8Array, origin: G, record: Uint8Array): Entry | undefined;
  apply(key: Key, credential: Uint8Array): Key;
}

/** Revocation by a list of signatures, each of which every signer proves not to have made. */
export interface SignatureList<Key, Sig> {
  readonly entrySize: number;
  entry(signature: Sig): Uint8Array;
  /** Whether this key made one of the packed entries. */
  made(key: Key, entries: Uint8Array, pacer: Pacer): Promise<boolean>;
}

export interface Revocation<G, Key, Sig> {
  /** The methods by which this group revokes names, the default first. */
  methods(group: G): readonly RevocationMethod[];
  /** The method for a leaked key. */
  readonly leaked: RevocationMethod;
  readonly list?: TokenList<G, Key, Sig>;
  readonly update?: Update<G, Key>;
  readonly refresh?: Refresh<G, Key>;
  readonly generations?: Generations<G, Key>;
  readonly signatures?: SignatureList<Key, Sig>;
}

/** Finds the signer's entry by decrypting its index. */
export interface Lookup<G, Sig> {
  index(openerSecret: Uint8Array, group: G, signature: Sig): Uint8Array;
}

/** Finds the signer's entry by trying all of them. */
export interface Scan<G, Sig> {
  /** How many entries take some milliseconds. The event loop turns between blocks. */
  readonly blockSize: number;
  /** Prepares for `count` entries. The result returns the signer's place in a block of entry values, or −1. */
  search(group: G, signature: Sig, count: number): (block: Uint8Array[]) => number;
}

export type Opening<G, Sig> = (Lookup<G, Sig> | Scan<G, Sig>) & {
  /** The protocol judges each proof before it names anyone. */
  prove(openerSecret: Uint8Array, group: G, signature: Sig, entry: Uint8Array, claim: Claim): Uint8Array;
  /** The signer's public join value, or `undefined` if the proof fails. */
  judge(group: G, signature: Sig, proof: Uint8Array, claim: Claim): Joined | undefined;
};

/** For schemes in which trustees open together, and nobody has the opener's secret. */
export interface Sharing<G, Sig> {
  share(shareSecret: Uint8Array, group: G, signature: Sig, claim: Omit<Claim, 'name'>): Uint8Array;
  /** Checks the shares. `opening` then gets the result in place of the opener's secret, for this signature alone. */
  combine(own: Uint8Array, shares: Uint8Array[], group: G, signature: Sig, claim: Omit<Claim, 'name'>): Uint8Array;
}

/** For schemes in which the opener alone can open. */
export interface OwnOpenerKey<G, Sig> {
  /** The curve on which issuer and opener agree the key of the registry. */
  readonly setting: CurveSetting;
  /** Whether `setup` must be told the opener, who may be `'nobody'`. The scheme then gets an empty key. */
  readonly chosen?: true;
  /** `key` goes to `setup`. `access` is the opener's scalar in that agreement, if the key fixes it. */
  keygen(): { key: Uint8Array; secret: Uint8Array; linkerSecret?: Uint8Array; access?: Uint8Array };
  /** What stands for a key in the name of its books. It checks that `exchange` belongs to the key. */
  name?(key: Uint8Array, exchange: Uint8Array): Uint8Array;
  /** Checks that the linker's secret is this group's, and returns what gives a signature's tag. */
  linker?(linkerSecret: Uint8Array, group: G): (signature: Sig) => Uint8Array;
}

export interface Scheme<G extends Gpk, Key, Sig> {
  readonly setting: Suite & Engine & { scoped<T>(work: () => T): T };

  /** The options of `setup` that are this scheme's own. */
  readonly setupOptions?: readonly string[];
  /** `openerKey` comes from `ownOpenerKey.keygen`, and `options` are the caller's, unchecked. */
  setup(given: {
    openerKey: Uint8Array;
    options: Given;
    pacer: Pacer;
  }): Later<{ gpk: Uint8Array; issuerSecret: Uint8Array; openerSecret?: Uint8Array; rootSecret?: Uint8Array }>;
  /** Decodes the key of epoch 0, with every check that an importer makes. */
  origin(gpk: Uint8Array): G;
  /** Decodes a later epoch and runs the state check. Signatures name their epoch if the scheme has this. */
  epoch?(origin: G, epoch: number, state: Uint8Array): G;

  readonly join: Join<G, Key>;
  keyLayout(group: G): Struct<Key>;
  /** Whether the key satisfies the certificate's equation in this epoch. */
  certified(group: G, key: Key): boolean;
  /** The member's public join value. */
  identity(group: G, key: Key): Joined;
  /** Where a member keeps their identity from one key to the next, what tells those keys apart. */
  device?(group: G, key: Key): Joined;
  /** The secret that gives a member's tags. Default: the token of `revocation.list`. */
  tagSecret?(key: Key): Uint8Array;

  /** Returns `commit`, which makes one coupon for one disclosure. `listed` is the packed signature list. */
  signer(group: G, key: Key, listed: Uint8Array): (disclosed?: Attributes) => Respond | PartialCoupon;
  /**
   * Returns `verify`, which decodes a signature and checks all that `batch` does not. It gives `undefined` if the proof
   * fails. Without `listed`, proofs against the signature list are not checked.
   */
  verifier(group: G, listed: Uint8Array | undefined): (fields: Uint8Array, binding: Binding) => Sig | undefined;
  /** The equations that one or more signatures can share. */
  batch?(group: G, signatures: readonly Sig[]): boolean;
  /** The pseudonym in a signature that verified under a scope. */
  tag?(group: G, signature: Sig): Uint8Array;
  /** What `tag` gives for this member's signatures in a scope. Without it, the protocol makes and verifies one. */
  ownTag?(group: G, key: Key, scope: Uint8Array): Uint8Array;
  /** The second one, in a signature that verified under a link. */
  pseudonym?(group: G, signature: Sig): Uint8Array;
  /** The names of the attributes that this group certifies, in NFC. */
  attributes?(group: G): readonly string[];

  readonly revocation: Revocation<G, Key, Sig>;
  readonly opening?: Opening<G, Sig>;
  readonly ownOpenerKey?: OwnOpenerKey<G, Sig>;
  readonly sharing?: Sharing<G, Sig>;
}

interface Parts {
  opening: { opening: object };
  ownOpenerKey: { ownOpenerKey: object };
  linker: { ownOpenerKey: { linker: object } };
  refresh: { revocation: { refresh: object } };
  pseudonym: { pseudonym: object };
  attributes: { attributes: object };
  sharing: { opening: object; sharing: object };
}

/** Says which of its optional parts a scheme has. `assemble` infers the public type from them. */
export type Has<Name extends keyof Parts> = (Name extends Name ? (part: Parts[Name]) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

export type SchemeWithOwnOpener<G extends Gpk, Key, Sig> = Scheme<G, Key, Sig> & Has<'opening' | 'ownOpenerKey'>;

/** A scheme as the protocol sees it: it only hands the scheme's values back. */
export type AnyScheme = Scheme<Gpk, unknown, unknown>;
