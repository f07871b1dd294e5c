// The public types of group signatures. Each scheme's entry composes those that it supports.
import type { Bytes } from '../../core/bytes.js';
import type { VeilsigError } from '../../core/errors.js';
import type { Data, Encoded } from '../../core/input.js';
import type { Engine } from '../../core/options.js';
import type { Task } from '../../core/task.js';
import type { Message } from '../../hash/message.js';
import type { Store } from '../../stores/store.js';

/** What a signature is bound to besides its message. The verifier supplies it; it never comes from the signature. */
export interface Context {
  /** Such as a ballot or a day, in at most 4 KiB. An absent scope and an empty one differ. */
  scope?: Data;
}

/** The context of a scheme with a second tag. */
export interface Linking {
  /** Such as a thread, in at most 4 KiB. */
  link?: Data;
}

/** The context of a scheme with attributes. */
export interface Disclosing {
  /** The certified values that the signature shows. */
  disclose?: Record<string, string>;
}

/** What `invite` takes in a scheme with attributes. */
export interface Certifying {
  /** A value for each of the group's attributes, in at most 256 bytes. */
  attributes?: Record<string, string>;
}

/** A signature with what it signs. */
export interface Signed extends Context {
  /** What `sign` gave, or exactly what `toText` wrote for it. */
  signature: Encoded;
  /** The message, or its `digest`. */
  message: Message;
}

/** A member's side: signs on behalf of the group. */
export interface Signer<C = Context> {
  /** Signs the message. It uses a coupon if one fits, and works without. */
  sign(message: Message, context?: C): Bytes;
  /**
   * Does the work of `count` signatures ahead, up to 100,000 in one call. Coupons are single-use and stay in memory. In
   * schemes with tags, a `scope` does more of the work, and its coupons fit that scope only.
   */
  precompute(count: number, options?: C & Task): Promise<void>;
  /** How many coupons are left. */
  readonly coupons: number;
}

/** What a signature shows of its signer. */
export type Tags<C = Context> = {
  /** In schemes with tags and under a scope: 64 hex digits, the same for one member in that scope. */
  tag?: string;
} & ('link' extends keyof C
  ? {
      /** The same under a link. */
      pseudonym?: string;
    }
  : unknown);

/** What `check` returns for one signature, or what it throws. */
export type Verdict<C = Context> =
  | ({
      /** The signature is accepted. */
      ok: true;
    } & Tags<C>)
  | {
      /** The signature is refused. */
      ok: false;
      /** The reason. */
      error: VeilsigError;
    };

/** Checks signatures against one revision of a group key. */
export interface Verifier<C = Context> {
  /** Whether an unrevoked member signed. No value of `signature` makes it throw. */
  verify(signature: Encoded, message: Message, context?: C): boolean;
  /**
   * Like `verify`, but throws the reason.
   *
   * @throws `invalid-signature`; `revoked` for a listed signer or a blocked tag; `stale-signature` if the signature is
   * older than the group key allows, and `stale-key` if it is newer; `malformed` or a `wrong-` code for other bytes.
   */
  check(signature: Encoded, message: Message, context?: C): Tags<C>;
  /** The verdicts of `verify`, batched where the scheme allows. */
  verifyMany(items: Iterable<Signed & C>): boolean[];
  /** Like `verifyMany`, with each signature's tag or the reason for refusing it. */
  checkMany(items: Iterable<Signed & C>): Verdict<C>[];
}

/** What one verifier refuses beyond what the group key says. */
export interface LocalRevocation {
  /** Tags from `check`. A verifier that blocks any tag also refuses signatures that show none. */
  blockedTags?: Iterable<string>;
  /** Member keys that have leaked, in schemes with a revocation list. */
  leakedKeys?: Iterable<Encoded>;
}

/** Options of `follow`. */
export interface FollowOptions extends LocalRevocation {
  /** The group's store. It is only read. */
  store: Pick<Store, 'get' | 'list'>;
}

/**
 * A verifier that checks against the store's newest group key, at two reads a call. Besides the errors of a
 * {@link Verifier}, every call throws `unavailable` if the store fails or is behind, `wrong-group` if it lacks the
 * group or has forked, and `stale-key` or `invalid-proof` for a revision that it cannot follow.
 */
export interface Follower<C = Context> {
  /** As in a verifier. */
  verify(signature: Encoded, message: Message, context?: C): Promise<boolean>;
  /** As in a verifier. */
  check(signature: Encoded, message: Message, context?: C): Promise<Tags<C>>;
  /** As in a verifier. */
  verifyMany(items: Iterable<Signed & C>): Promise<boolean[]>;
  /** As in a verifier. */
  checkMany(items: Iterable<Signed & C>): Promise<Verdict<C>[]>;
  /** The newest group key, for members who must catch up. */
  groupKey(): Promise<Bytes>;
}

/** `list` exposes the member's past signatures. `update` and `refresh` do not, but change the other members' keys. */
export type RevocationMethod = 'list' | 'update' | 'refresh';

/** Revokes members by name, and cancels their open invitations. */
export interface ByName<Method extends RevocationMethod = RevocationMethod> {
  /** As given to `invite`. */
  names: string[];
  /** Default: `list` in `hdmr18` and `bs04`, `refresh` in `ps16`, `ecdaa` and `acjt`, and otherwise `update`. */
  method?: Method;
  /** Refuses to invite these names again, until `pardon`. */
  ban?: boolean;
}

/** What ends an epoch in a scheme with checkpoints. */
export interface Ending {
  /**
   * 32 bytes that the next group key carries, such as the scheme's `checkpoint` of an archive. That one is for the epoch
   * of its group key, and any other for the epoch in which the call is made. If another revocation ends that epoch first,
   * the call throws `stale-key`.
   */
  checkpoint?: Uint8Array;
}

/** Starts an epoch that shuts out whoever the store has lost, and cancels all open invitations. */
export interface ByLoss {
  /** Each call starts another epoch. */
  lost: true;
}

/** Revokes the member whose key has leaked. */
export interface ByLeakedKey {
  /** The member key. */
  leakedKey: Encoded;
}

/**
 * Admits and revokes members. Any number of issuers may share one store. One whose store has lost records that it
 * saw refuses to write, with `unavailable`.
 *
 * @typeParam Target - What `revoke` takes in this scheme.
 */
export interface Issuer<Target = ByName | ByLeakedKey, Invite = unknown, Listed = unknown> {
  /**
   * Makes a bearer secret that admits one member under `name`, which has from 1 to 256 bytes. Names that differ only in
   * their Unicode form (NFC or NFD) are one; case and spaces count. It lasts for `ttlMs`, a day by default.
   *
   * @throws `revoked` for a banned name. In schemes with tags, `invalid-argument` for a name that has held a key, unless
   * `newIdentity` allows it new tags, which give a fresh vote or quota and lift a ban by signature or tag.
   */
  invite(name: string, options?: { ttlMs?: number; newIdentity?: boolean } & Invite): Promise<Bytes>;
  /**
   * Answers a join request with a secret response. The same request gets the same one until its invitation expires.
   *
   * @throws `invitation` if that has expired, was cancelled or served another request; `duplicate` if the name is a
   * member already; `invalid-proof` if the request does not verify; `revoked` if its member has been revoked since.
   */
  issue(request: Encoded): Promise<Bytes>;
  /**
   * Revokes, and returns the next group key. Load that in every verifier before publishing it. Idempotent.
   *
   * @throws `unknown-member` with all the names that were never invited, and then revokes nobody;
   * `too-large` if the list is full.
   */
  revoke(target: Target): Promise<Bytes>;
  /** Lifts a ban, so that the name can be invited again. Its old key stays revoked. */
  pardon(name: string): Promise<void>;
  /**
   * After a backup is restored, takes back any revisions that the store lost, and then cancels its open invitations. Pass
   * your own copy of the newest group key that was published. A key that the store has changes nothing, nor does a refusal.
   *
   * @throws `invalid-argument` if a lost revision is a refresh and `names` does not say whom it revoked; `stale-key` for
   * a gap in the key's records; `wrong-group` for another group's key, or a store that has forked.
   */
  restore(publishedKey: Encoded, options?: { names?: string[] }): Promise<void>;
  /**
   * The current group key, or that of an earlier `revision`, for verifying archives. `since` leaves out the records up to
   * that revision.
   *
   * @throws `stale-key` for a revision that the store does not have.
   */
  groupKey(options?: { since?: number; revision?: number }): Promise<Bytes>;
  /** The current revision. Cheap, for polling. */
  revision(): Promise<number>;
  /**
   * The store's entries that the opener reads, still encrypted. Add them to a store of the opener's own, so that the issuer
   * does not see whom it looks up. Doing that again brings the copy up to date.
   */
  registry(): AsyncIterable<[key: string, value: Uint8Array]>;
  /** Everyone who ever joined, in no order. */
  members(): AsyncIterable<
    {
      /** As given to `invite`. */
      name: string;
      /** What the scheme's `identity` gives for this member's key. */
      identity: string;
      /** Whether the member was revoked by name or by a leaked key. */
      revoked: boolean;
      /** Present while the name is banned. */
      banned?: true;
    } & Listed
  >;
}

/** An issuer that revokes by giving the remaining members new credentials. */
export interface RefreshingIssuer<Target, Invite = unknown> extends Issuer<Target, Invite> {
  /** Shuts out whoever the store has lost, and returns the next group key. */
  revoke(target: ByLoss): Promise<Bytes>;
  /** As in any issuer. */
  revoke(target: Target): Promise<Bytes>;
  /**
   * The member's whole current credential, for `updateKey`. It is secret.
   *
   * @throws `revoked`, or `unknown-member` for a name that never joined.
   */
  refresh(name: string): Promise<Bytes>;
}

/** What an issuer adds if its key can be replaced, and its members have attributes. */
export interface Rotating {
  /**
   * Starts a generation under a new issuer key, certifies every live member again, and cancels open invitations. Each
   * member then needs one `refresh`. Until it ends, `invite` gives `unavailable`. After a crash, call it again with the
   * same keys: it goes on, and gives the same issuer key for as long as that has not been used to write.
   *
   * @throws `wrong-group` for another group's root key. Afterwards, every call with the old key throws `stale-key`.
   */
  rotate(options: { rootKey: Encoded } & Ending & Task): Promise<GroupKeys>;
  /** How many live members hold each attribute value, the rarest first. Showing a rare value hides nobody. */
  census(): Promise<
    {
      /** The attribute. */
      name: string;
      /** Its value, in NFC. */
      value: string;
      /** At least 1. */
      members: number;
    }[]
  >;
}

/** Names the author of a signature. */
export interface Opener<C = Context> {
  /**
   * Verifies a signature of any epoch and names its author, even one who has been revoked.
   *
   * @throws `invalid-signature`; `unknown-member` or `stale-key` if the store lacks the signer or the epoch.
   */
  open(
    signature: Encoded,
    message: Message,
    options?: C & Task,
  ): Promise<{
    /** As given to `invite`. */
    name: string;
    /** What the scheme's `identity` gives for the signer's key. */
    identity: string;
    /** Convinces `judge` of that identity. */
    proof: Bytes;
  }>;
}

/** Tells whether two signatures have one author, without naming that author. */
export interface Linker {
  /**
   * Verifies, then returns a tag that is the same for all signatures of one member.
   *
   * @throws `invalid-signature`, or `stale-signature` or `stale-key` if the signature is of another epoch.
   */
  tag(signature: Encoded, message: Message, context?: Context): string;
}

/** Options of `setup`. */
export interface SetupOptions extends Task {
  /** Where the group's books are kept. Its issuers and its opener need this store. */
  store: Store;
}

/** What `setup` returns in every scheme. */
export interface GroupKeys {
  /** Public, for members and verifiers. Send it over a channel that you authenticate. */
  groupKey: Bytes;
  /** Secret: admits and revokes members. Only `rotate` in `membership` replaces it. */
  issuerKey: Bytes;
}

/** What `setup` adds in schemes whose signatures can be opened. */
export interface OpenerKeys {
  /** Secret: names the author of any signature. It never changes. */
  openerKey: Bytes;
}

/** What `setup` or `openerKeygen` adds in schemes with a linker. */
export interface LinkerKeys {
  /** Secret: links all signatures of each member, in every scope and epoch. */
  linkerKey: Bytes;
}

/**
 * What every group signature scheme offers. Each scheme's own type, such as {@link veilsig/xsgs!Xsgs | Xsgs}, fills in
 * the parameters and adds what else it supports.
 */
export interface GroupScheme<Keys = GroupKeys, TheIssuer = Issuer, Setup = SetupOptions, C = Context> extends Engine {
  /** The scheme's name in headers and text forms, such as `hdmr18`. */
  readonly name: string;
  /** The curve or modulus size, such as `bls12-381` or `rsa-3072`. */
  readonly suite: string;
  /** Creates a group and opens its books in the store. */
  setup(options: Setup): Promise<Keys>;
  /** The issuer's role. A store without this group gives `wrong-group` on first use. */
  issuer(issuerKey: Encoded, options: { store: Store }): TheIssuer;
  /**
   * A new member's first step.
   *
   * @throws `wrong-group` if the invitation is for another group.
   */
  requestJoin(
    groupKey: Encoded,
    invitation: Encoded,
  ): Promise<{
    /** Secret, for the issuer's `issue`. */
    request: Bytes;
    /** Secret, to keep for `finishJoin`. */
    pending: Bytes;
  }>;
  /**
   * Checks the issuer's response and returns the secret member key. Call `updateKey` if the group has moved on since.
   *
   * @throws `invalid-proof` if the response does not verify, or answers another request.
   */
  finishJoin(pending: Encoded, response: Encoded): Promise<Bytes>;
  /**
   * Returns the member key caught up with a group key, over any number of revisions. After a revocation by refresh it
   * needs `refresh`, from the issuer's call of that name. Without one, the options may come third. Progress counts records.
   *
   * @throws `revoked` for a revoked member; `stale-key` for an older group key, a gap in its records or a missing
   * `refresh`.
   */
  updateKey(memberKey: Encoded, groupKey: Encoded, refresh?: Encoded | Task, options?: Task): Promise<Bytes>;
  /** The member's public identity: what `judge` returns and `members` lists. */
  identity(memberKey: Encoded): string;
  /** A member's role. Keep it for many signatures, and make a new one after `updateKey`. */
  signer(memberKey: Encoded): Signer<C>;
  /** A verifier's role. Keep it for many signatures, and make a new one for each new group key. */
  verifier(groupKey: Encoded, local?: LocalRevocation): Verifier<C>;
  /** A verifier that needs no secret and sees each revocation at once. Start it from any group key that you trust. */
  follow(groupKey: Encoded, options: FollowOptions): Follower<C>;
}

/** What a scheme adds if its signatures can be opened. */
export interface Openable<C = Context> {
  /** The opener's role. It only reads the store, and only one prefix of it. */
  opener(openerKey: Encoded, options: { store: Pick<Store, 'get' | 'list'> }): Opener<C>;
  /** The signer's identity if the opening proof holds, and `null` otherwise. */
  judge(groupKey: Encoded, proof: Encoded, signature: Encoded, message: Message, context?: C): string | null;
}

/** What a scheme adds if its opener can make a key that the issuer never sees. */
export interface SeparateOpener<Keys = OpenerKeys, Setup = SetupOptions> extends Openable {
  /** Makes the keys of an opener, which serve one group. */
  openerKeygen(): Promise<
    Keys & {
      /** Public, for whoever runs `setup`. */
      opener: Bytes;
    }
  >;
  /**
   * Creates a group for the `opener` from `openerKeygen`, and so returns no opener key.
   *
   * @throws `duplicate` if the store already holds a group of this opener.
   */
  setup(options: Setup & { opener: Encoded }): Promise<GroupKeys>;
}

/** One of those who open together. */
export interface Trustee<C = Context> {
  /** Verifies a signature, and gives this trustee's share of its opening. */
  share(signature: Encoded, message: Message, options?: C & Task): Promise<Bytes>;
  /** Opens with these shares alone. */
  combine(shares: Encoded[], signature: Encoded, message: Message, options?: C & Task): ReturnType<Opener['open']>;
}

/** What a scheme adds if trustees open together. */
export interface Shared<C = Context> {
  /** A trustee's role. It reads the store as an opener does. */
  trustee(shareKey: Encoded, options: { store: Pick<Store, 'get' | 'list'> }): Trustee<C>;
}

/** What a scheme adds if it has a linker. */
export interface Linkable {
  /** The linker's role, for signatures in the epoch of this group key. */
  linker(linkerKey: Encoded, groupKey: Encoded): Linker;
}
