// The public types of `veilsig/privacy-pass`.
import type { Bytes } from '../../core/bytes.js';
import type { VeilsigError } from '../../core/errors.js';
import type { Data, Encoded } from '../../core/input.js';
import type { Engine, Options } from '../../core/options.js';
import type { Task } from '../../core/task.js';
import type { Store } from '../../stores/store.js';

/** Options of `privacyPass`. */
export interface PrivacyPassOptions extends Options {
  /** 1 is the VOPRF on P-384, verified with the secret key. 2 is blind RSA, verified with the public key. */
  type: 1 | 2;
}

/** A key with the time in which it serves. */
export interface PassTimedKey {
  /** The key itself. */
  key: Encoded;
  /** From then on clients use it. It is accepted earlier too. */
  notBefore?: Date;
  /** From then on it is refused. Once an origin has redeemed under it, this cannot be put off. */
  notAfter?: Date;
}

/** A key, alone or with its time. */
export type PassKey = Encoded | PassTimedKey;

/** What the client's first step gives. */
export interface PassRequest {
  /** For the issuer. */
  request: Bytes;
  /** For the client's second step. It is secret: it links the request to the token. */
  state: Bytes;
}

/** One challenge of a `WWW-Authenticate` header. Its sender chose every field. */
export interface PassChallenge {
  /** As it came, for `request`. */
  challenge: Bytes;
  /** The issuer that it names. */
  issuerName: string;
  /** The sites that may send it. None means any. */
  origins: string[];
  /** Empty, or 32 bytes. */
  context: Uint8Array;
  /** The `token-key`, unchecked. */
  publicKey: Bytes | undefined;
  /** Its life in seconds. */
  maxAge: number | undefined;
}

/** Options of `issuer`. */
export interface PassIssuerOptions {
  /**
   * Decides whether the sender of a request to `fetch` gets `count` tokens, and charges for them. Anything but `true`
   * refuses. Without it, `fetch` gives one token for each request that reaches it.
   */
  admit?(request: Request, order: { /** The number of tokens. */ count: number }): boolean | Promise<boolean>;
  /** The largest batch, up to 1,000. It is 100 by default, but 1 in a `fetch` without `admit`. */
  mostTokens?: number;
  /** The path or URL to which the directory sends requests, `/request` by default. */
  requestUri?: string;
  /** Seconds for which the directory may be cached, 3,600 by default. */
  maxAge?: number;
  /** Pages on other origins that may ask for tokens, with their cookies, such as `https://app.example`. */
  cors?: Iterable<string>;
  /** Issuers, as of the other type, whose keys this one lists and serves too. Their options do not apply. */
  others?: Iterable<PassIssuer>;
  /** Gets each failure that is not the sender's. The default writes to the console. */
  onError?(error: unknown): void;
}

/** Signs tokens that it cannot see. */
export interface PassIssuer {
  /**
   * Answers a request or a batch. It does not call `admit`.
   *
   * @throws `stale-key` if the request is for none of its keys. A generic batch refuses only that item.
   */
  issue(request: Encoded, options?: { /** The kind, for a batch. */ batch?: 'amortized' | 'generic' }): Promise<Bytes>;
  /** Serves the directory and the requests. */
  fetch(request: Request): Promise<Response>;
}

/** Options of `origin`. */
export interface PassOriginOptions {
  /** The issuer's host, with its port unless that is 443. */
  issuerName: string;
  /** The hosts that send this challenge, written likewise. An empty list lets any site collect tokens for you. */
  origins: Iterable<string>;
  /** As in `verify`. Challenges name the key that started last, or else the first. */
  keys: Iterable<PassKey>;
  /** Holds the spent tokens. All who accept one challenge must share it. */
  store: Store;
  /**
   * `none` (the default) has one challenge, and lets clients fetch tokens long before. `window` changes it every `maxAge`
   * seconds. `request` makes a new one each time, which lets issuer and origin match a user by the time.
   */
  context?: 'none' | 'window' | 'request';
  /** A challenge's life in seconds: by default 3,600 for `window`, where it may last twice that, and 120 for `request`. */
  maxAge?: number;
  /** The share of headers that also get a challenge of a reserved type, from 0 (the default) to 1. */
  grease?: number;
  /** Writes values without quotes, for clients that read none. */
  bare?: boolean;
}

/** Ties a challenge to a part of the crowd. */
export interface PassBinding {
  /** Such as a network or a login. `redeem` must get the same. Tokens hide a user only among those who share it. */
  bind?: Data;
}

/** Options of `guard`. */
export interface PassGuardOptions {
  /** Gives the `bind` of a request. */
  bind?(request: Request): Data | Promise<Data>;
  /** Gets each failure that is not the sender's. The default writes to the console. */
  onError?(error: unknown): void;
}

/** Asks for tokens, and takes each once. */
export interface PassOrigin {
  /** Makes a challenge. */
  challenge(options?: PassBinding): Promise<{
    /** Its bytes. */
    challenge: Bytes;
    /** The value of `WWW-Authenticate`. */
    header: string;
  }>;
  /**
   * Spends the token in the value of an `Authorization` header.
   *
   * @throws `duplicate` the second time, `stale-key` for another key, `invalid-signature` for another challenge or a
   * forgery, and `malformed` if there is no token.
   */
  redeem(authorization: string | null | undefined, options?: PassBinding): Promise<void>;
  /** Lets a request through to `handler` for one token. Any other gets 401 with a challenge, or 503 if the store fails. */
  guard<More extends unknown[]>(
    handler: (request: Request, ...more: More) => Response | Promise<Response>,
    options?: PassGuardOptions,
  ): (request: Request, ...more: More) => Promise<Response>;
}

/** An issuer that a client may contact. */
export interface PassAllowedIssuer {
  /** Its name, or its URL without a path. Plain HTTP is only for loopback. */
  url: string | URL;
  /** What challenges call it, if that is not the host of `url`. */
  name?: string;
  /** The only public keys to use. Without them the directory decides. */
  keys?: Iterable<Encoded>;
  /** Other origins to which its directory may send requests. */
  requestOrigins?: Iterable<string | URL>;
  /** For requests for tokens, as in `fetch`: `same-origin` by default. The directory never gets cookies. */
  credentials?: RequestCredentials;
  /** For requests for tokens, such as a login. A function is called for each. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
}

/** Options of `client`. */
export interface PassClientOptions {
  /** The only issuers that it contacts: up to 16. */
  issuers: Iterable<string | URL | PassAllowedIssuer>;
  /** Holds the unspent tokens. Tabs may share it. */
  store: Store;
  /** How many tokens to fetch at once, 10 by default. */
  batch?: number;
  /** How many tokens to fetch within an hour for one site and those it redirects to, 500 by default. */
  perHour?: number;
  /** Writes the token without quotes, for origins that read none. */
  bare?: boolean;
  /** Replaces the global `fetch`. */
  fetch?(request: Request | string, init: RequestInit): Promise<Response>;
  /** Gets the reason why a 401 was returned unanswered. */
  onIgnored?(reason: VeilsigError): void;
}

/** Fetches tokens, keeps them and spends them. */
export interface PassClient {
  /**
   * As `fetch`, but it answers a challenge, and uses cookies, a referrer and the cache only if asked to. A 401 that it may
   * not answer is returned as it is.
   *
   * @throws `quota` if the issuer refuses or `perHour` is reached, `stale-key` if the directory lacks the challenge's key,
   * `invalid-proof` if the issuer used another, and `unavailable` if it cannot be reached.
   */
  fetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response>;
  /** Sends a request without a token, and fills the store for its challenge. Gives the number of tokens that then fit. */
  prefetch(input: RequestInfo | URL, init?: RequestInit): Promise<number>;
  /** Drops the stored tokens that have a context. Call it when the user logs out or changes network. */
  forget(options?: { /** Drops the others too. */ all?: boolean }): Promise<void>;
}

/** One token type. Values are the RFCs' bytes, or hex. A key may also be base64, and an RSA key PEM. */
export interface PrivacyPass extends Engine {
  /** The token type. */
  readonly type: 1 | 2;
  /** Draws a key. Requests name it by the last byte of its id, so pass the public keys that are still live as `avoid`. */
  keygen(options?: Task & { /** Up to 64 public keys. */ avoid?: Iterable<Encoded> }): Promise<{
    /** 48 bytes in type 1, and PKCS #8 in type 2. */
    secretKey: Bytes;
    /** The `token-key`. */
    publicKey: Bytes;
  }>;
  /** The `token-key` of a secret key. */
  publicKey(secretKey: Encoded): Bytes;
  /** An issuer with up to 64 secret keys. */
  issuer(secretKeys: Iterable<PassKey>, options?: PassIssuerOptions): PassIssuer;
  /** An origin. All its state is in the store, so a new one with other keys takes over at any time. */
  origin(options: PassOriginOptions): PassOrigin;
  /** A client. */
  client(options: PassClientOptions): PassClient;
  /** Fetches an issuer's public keys of this type, in the form that an origin of type 2 takes. */
  directory(issuer: string | URL, options?: Pick<PassClientOptions, 'fetch'>): Promise<PassTimedKey[]>;

  /** The bytes of a challenge. */
  challenge(
    fields: Pick<PassOriginOptions, 'issuerName' | 'origins'> & { /** None, or 32 bytes. */ context?: Encoded },
  ): Bytes;
  /** The sound challenges of this type in the value of `WWW-Authenticate`, which has at most 65,536 characters. */
  readChallenges(header: string | null | undefined): PassChallenge[];
  /** The value of `Authorization` for a token. */
  authorization(token: Encoded, options?: Pick<PassClientOptions, 'bare'>): string;

  /** The client's first step. It takes the key and the challenge on trust: `client` checks both. */
  request(challenge: Encoded, publicKey: Encoded): PassRequest;
  /**
   * The client's second step, which gives the token.
   *
   * @throws `invalid-proof` if the response was not made with the key, for this request.
   */
  finalize(state: Encoded, response: Encoded): Bytes;
  /** Whether a token answers this challenge, under the secret key in type 1 and the public key in type 2. It does not spend it. */
  verify(key: Encoded, token: Encoded, challenge: Encoded): boolean;

  /** `request` for up to 1,000 tokens under one proof. Type 1 only. */
  requestAmortized(challenge: Encoded, publicKey: Encoded, count: number): PassRequest;
  /** `finalize` for such a batch. */
  finalizeAmortized(state: Encoded, response: Encoded): Bytes[];
  /** A generic batch of up to 1,000 requests, of either type and any keys. */
  joinRequests(requests: Iterable<Encoded>): Bytes;
  /** The response to each request of a generic batch, and `undefined` for one that was refused. */
  splitResponses(batch: Encoded, response: Encoded): (Bytes | undefined)[];
}
