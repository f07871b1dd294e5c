// The public types of the service.
import type { Encoded } from '../core/input.js';
import type { PairingOptions } from '../math/curves/load-pairing.js';
import type { Store } from '../stores/store.js';
import type { Pool } from '../workers/api.js';

/** What server and clients agree on in advance. A client never takes it from the server, which could mark a member so. */
export interface Policy {
  /** What the limit applies to: up to 64 letters, digits, `-` and `_`. Default: `messages`. */
  topic?: string;
  /** Messages for each member and period, from 1 to 1,000. Default: 5. */
  limit?: number;
  /** The period, in UTC. A week starts on Monday. Default: `day`. */
  per?: 'hour' | 'day' | 'week' | 'ever';
  /** The most that a message may have in UTF-8, up to 1 MiB. Default: 16 KiB. */
  messageBytes?: number;
}

/** A text, with what its signature shows. */
export interface Post {
  /** The text. */
  message: string;
  /** Such as a thread. One member's messages under one link have one pseudonym. */
  link?: string;
  /** Attributes that its author is certified to have. */
  disclose?: Record<string, string>;
}

/** An accepted message. `{ scope, link, disclose }` is the context of its signature, for trustees, judges and audits. */
export interface Posted extends Post {
  /** Unique, and the same on every retry. */
  id: string;
  /** Such as `2027-01-05`. No finer time is kept. */
  period: string;
  /** As `toText` writes it. */
  signature: string;
  /** That of the message's slot. */
  scope: string;
  /** Present under a link. */
  pseudonym?: string;
}

/** Who is enrolling. */
export interface Applicant {
  /** As for `invite`. */
  name: string;
  /** A value for each of the group's attributes. */
  attributes?: Record<string, string>;
}

/** Options of `handler`. `backend` and `modules` are those of `membership`. */
export interface HandlerOptions extends Pick<PairingOptions, 'backend' | 'modules'> {
  /** Any whole group key of the group. The handler follows the store from there. */
  groupKey: Encoded;
  /** The group's books. */
  store: Store;
  /** Where messages are kept, by default in `store`. In a store of their own they outlast a restore of the books. */
  messages?: Store;
  /** The same as in the clients. */
  policy?: Policy;
  /** For joins and refreshes; posting needs none. A function is asked again after a rotation. */
  issuerKey?: Encoded | (() => Encoded | Promise<Encoded>);
  /** Says who sent this request, by your own login, or `undefined` to refuse. Without it, joins need an invitation. */
  enrol?(request: Request): Applicant | undefined | Promise<Applicant | undefined>;
  /** Sees a message whose signature has verified, before it is kept. A string refuses it, and tells the sender why. */
  screen?(post: Post & Pick<Posted, 'pseudonym'>): string | undefined | Promise<string | undefined>;
  /** Gets each message once it is kept. The same `id` can come again if it throws, the process dies or a retry reaches another server. */
  onMessage?(posted: Posted): unknown;
  /** Gets the failures that senders see only as a 503. Default: `console.error`, at most once a second. */
  onError?(error: unknown): void;
  /** Verifies off this thread. */
  pool?: Pick<Pool, 'checkMany'> & Partial<Pick<Pool, 'size'>>;
  /** Deletes messages so many days after their period has ended. Default: never. */
  keepDays?: number;
  /** Requests in progress beyond which more get a 503. Default: 1,024. */
  mostWaiting?: number;
  /** Origins whose pages may call it, such as `https://app.example`. Default: only its own. */
  origins?: string[];
}

/** Answers the requests of `client`, under whatever path it is mounted. */
export interface Handler {
  /** Never rejects: a failure is a response. */
  (request: Request): Promise<Response>;
  /** The newest revision. It throws if the books or the messages cannot be read, so it serves as a health check. */
  revision(): Promise<number>;
  /** The accepted messages of the topic, or of one period, in no order. They are an archive for `checkpoint` and `audit`. */
  messages(options?: { period?: string }): AsyncIterable<Posted>;
  /** One accepted message. */
  message(id: string): Promise<Posted | undefined>;
}

/** Options of `client`. `curve`, `backend` and `modules` are those of `membership`. */
export interface ClientOptions extends Pick<PairingOptions, 'curve' | 'backend' | 'modules'> {
  /** The member's own, such as `indexedDbStore()`. It holds one member's key, and any number of tabs may share it. */
  store: Store;
  /** The roster's fingerprint or `'nobody'`, as learnt from someone other than the issuer. */
  opener: string;
  /** The same as in the handler. */
  policy?: Policy;
  /**
   * The mean of the random pause that keeps messages apart from a join, a refresh, catching up and each other in a
   * backlog. With 0, the server can tell by the time who sent one. Default: ten minutes.
   */
  pauseMs?: number;
  /** Replaces the global `fetch`, for example to go through a relay. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
}

/** What has become of a message. */
export type Receipt = {
  /** Its name on this device. The server never sees it. */
  key: string;
} & (
  | ({
      /** The server has it. */
      status: 'sent';
    } & Pick<Posted, 'id' | 'pseudonym'>)
  | {
      /** It is in the outbox, and the client will try again. */
      status: 'waiting';
      /** What holds it up: a pause, or the code of the last failure, such as `unavailable`, `quota` or `revoked`. */
      reason: string;
    }
);

/** The member whose key a client holds. */
export interface Enrolled {
  /** As invited. */
  name: string;
  /** As `members` and `judge` give it. */
  identity: string;
  /** All that are certified. */
  attributes: Record<string, string>;
}

/** A member's side of a service. It works through its outbox in the background, until `close`. */
export interface Client {
  /** Makes a secret recovery key, as text. Have the member save it apart from the device before they join. */
  recoveryKeygen(): Promise<string>;
  /**
   * Joins with an invitation, or else by the handler's `enrol`, with the page's cookies. Calling it again is safe.
   *
   * @throws `unavailable` or `busy` if the network or the server fails: call it again with the same recovery key. A join
   * whose request was made also goes on in the background. `duplicate` if the store has a live member of another
   * invitation or recovery key; or what `requestJoin` and `issue` throw.
   */
  join(options: { recoveryKey: Encoded; invitation?: Encoded }): Promise<Enrolled>;
  /** The member, once a join has ended. */
  member(): Promise<Enrolled | undefined>;
  /**
   * Files a message in the outbox, and sends it unless a pause or the network holds it up. Each call is a new message,
   * unless it repeats a `key` of the last 30 days.
   *
   * @throws `quota`, `revoked`, `unknown-member` before a join, `duplicate` for another message's `key`, or the server's
   * refusal. The message is then not kept, and its slot waits for the same text, or for a correction under its `key`.
   */
  post(message: string, options?: Omit<Post, 'message'> & { key?: string }): Promise<Receipt>;
  /** The messages that wait, oldest first. */
  outbox(): Promise<(Post & Pick<Receipt, 'key'>)[]>;
  /** Takes a message out of the outbox, and says whether it was there. If it was tried, it may have arrived. */
  discard(key: string): Promise<boolean>;
  /** Does now all that is due: a join that was cut off, catching up, a refresh and the outbox, whose receipts it gives. */
  sync(): Promise<Receipt[]>;
  /** Stops the work in the background. The store keeps what is left. */
  close(): void;
}
