// The public types of group signatures. Each scheme's entry composes those that it supports.
import type { Bytes } from '../core/bytes.js';
import type { VeilsigError } from '../core/errors.js';
import type { Data, Encoded } from '../core/input.js';
import type { Message } from '../core/message.js';
import type { Engine } from '../core/options.js';
import type { Task } from '../core/task.js';
import type { Store } from '../stores/store.js';

/** What a signature is bound to besides its message. The verifier supplies it; it never comes from the signature. */
export interface Context {
  /** Such as a ballot or a day. An absent scope and an empty one differ. */
  scope?: Data;
}

/** A signature with what it signs. */
export interface Signed extends Context {
  signature: Encoded;
  message: Message;
}

/** A member's side: signs on behalf of the group. */
export interface Signer {
  /** Uses a coupon if one fits, and works without. */
  sign(message: Message, context?: Context): Bytes;
  /** Does the work of `count` signatures ahead. Coupons are single-use and stay in memory. */
  precompute(count: number, options?: Context & Task): Promise<void>;
  /** How many coupons are left. */
  readonly coupons: number;
}

/** What `check` returns for one signature, or what it throws. */
export type Verdict = { ok: true; tag?: string } | { ok: false; error: VeilsigError };

/** Checks signatures against one revision of a group key. */
export interface Verifier {
  /** Whether an unrevoked member signed. No value of `signature` makes it throw. */
  verify(signature: Encoded, message: Message, context?: Context): boolean;
  /** Like `verify`, but throws the reason. In schemes with tags, returns the signer's tag if there is a scope. */
  check(signature: Encoded, message: Message, context?: Context): { tag?: string };
  /** The verdicts of `verify`, batched where the scheme allows. */
  verifyMany(items: Iterable<Signed>): boolean[];
  /** Like `verifyMany`, with each signature's tag or the reason for refusing it. */
  checkMany(items: Iterable<Signed>): Verdict[];
}

/** What one verifier refuses beyond what the group key says. */
export interface LocalRevocation {
  /** Tags from `check`. A verifier that blocks any tag also refuses signatures without a scope. */
  blockedTags?: Iterable<string>;
  /** Member keys that have leaked, in schemes with a revocation list. */
  leakedKeys?: Iterable<Encoded>;
}

/** `list` exposes the member's past signatures. `update` and `refresh` do not, but change the other members' keys. */
export type RevocationMethod = 'list' | 'update' | 'refresh';

/** Revokes members by name, and cancels their open invitations. */
export interface ByName<Method extends RevocationMethod = RevocationMethod> {
  names: string[];
  /** Default: the scheme's first. */
  method?: Method;
}

/** Revokes the member whose key has leaked. */
export interface ByLeakedKey {
  leakedKey: Encoded;
}

/** Admits and revokes members. Any number of issuers may share one store. */
export interface Issuer<Target = ByName | ByLeakedKey> {
  /** Makes a bearer secret that admits one member under `name`. It lasts a day by default. */
  invite(name: string, options?: { ttlMs?: number }): Promise<Bytes>;
  /** Answers a join request. The same request gets the same answer until its invitation expires. */
  issue(request: Encoded): Promise<Bytes>;
  /** Returns the next group key. Load it in every verifier before publishing it. Idempotent. */
  revoke(target: Target): Promise<Bytes>;
  /** The current group key. `since` leaves out the update records up to that revision. */
  groupKey(options?: { since?: number }): Promise<Bytes>;
  /** The current revision. Cheap, for polling. */
  revision(): Promise<number>;
  /** Everyone who ever joined, in no order. */
  members(): AsyncIterable<{ name: string; identity: string; revoked: boolean }>;
}

/** An issuer that revokes by giving the remaining members new credentials. */
export interface RefreshingIssuer<Target> extends Issuer<Target> {
  /** The member's whole current credential, for `updateKey`. Throws `revoked`. */
  refresh(name: string): Promise<Bytes>;
}

/** Names the author of a signature. */
export interface Opener {
  /** Verifies first, and opens a revoked member's signature too. `proof` is for `judge`. */
  open(
    signature: Encoded,
    message: Message,
    options?: Context & Task,
  ): Promise<{ name: string; identity: string; proof: Bytes }>;
}

/** Tells whether two signatures have one author, without naming that author. */
export interface Linker {
  /** Verifies, then returns a tag that is the same for all signatures of one member. */
  tag(signature: Encoded, message: Message, context?: Context): string;
}

/** Options of `setup`. */
export interface SetupOptions extends Task {
  store: Store;
}

/** What `setup` returns in every scheme. */
export interface GroupKeys {
  groupKey: Bytes;
  issuerKey: Bytes;
}

/** What `setup` adds in schemes whose signatures can be opened. */
export interface OpenerKeys {
  openerKey: Bytes;
}

/** What every group signature scheme offers. */
export interface GroupScheme<Keys = GroupKeys, TheIssuer = Issuer, Setup = SetupOptions> extends Engine {
  readonly name: string;
  /** The curve or modulus size. */
  readonly suite: string;
  /** Creates a group and opens its books in the store. */
  setup(options: Setup): Promise<Keys>;
  /** A store without this group gives `wrong-group` on first use. */
  issuer(issuerKey: Encoded, options: { store: Store }): TheIssuer;
  /** Send `request` to the issuer and keep `pending` for `finishJoin`. Both are secret. */
  requestJoin(groupKey: Encoded, invitation: Encoded): Promise<{ request: Bytes; pending: Bytes }>;
  /** Checks the issuer's response and returns the member key. */
  finishJoin(pending: Encoded, response: Encoded): Promise<Bytes>;
  /** Catches a member key up with a group key, over any number of revisions. Throws `revoked` or `stale-key`. */
  updateKey(memberKey: Encoded, groupKey: Encoded, refresh?: Encoded): Promise<Bytes>;
  /** The member's public identity: what `judge` returns and `members` lists. */
  identity(memberKey: Encoded): string;
  signer(memberKey: Encoded): Signer;
  verifier(groupKey: Encoded, local?: LocalRevocation): Verifier;
}

/** What a scheme adds if its signatures can be opened. */
export interface Openable {
  /** The opener only reads the store, and only one prefix of it. */
  opener(openerKey: Encoded, options: { store: Pick<Store, 'get' | 'list'> }): Opener;
  /** The signer's identity if the opening proof holds, and `null` otherwise. */
  judge(groupKey: Encoded, proof: Encoded, signature: Encoded, message: Message, context?: Context): string | null;
}

/** What a scheme adds if its opener can make a key that the issuer never sees. */
export interface SeparateOpener<Keys = OpenerKeys, Setup = SetupOptions> extends Openable {
  /** Keep the keys, and give the public `opener` to whoever runs `setup`. It serves one group. */
  openerKeygen(): Promise<Keys & { opener: Bytes }>;
  setup(options: Setup & { opener: Encoded }): Promise<GroupKeys>;
}

/** What a scheme adds if it has a linker. */
export interface Linkable {
  linker(linkerKey: Encoded, groupKey: Encoded): Linker;
}
