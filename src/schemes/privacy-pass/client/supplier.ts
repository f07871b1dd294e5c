// Gets tokens from one allowed issuer, under a key that is the same for everyone.
import { type Bytes, equalBytes } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { choiceOf, each } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import type { PassAllowedIssuer, PassChallenge } from '../api.js';
import { MOST_KEYS } from '../keyring.js';
import { canonical, nameAt, nameOf, urlOf } from '../names.js';
import { finalize, finalizeAmortized, joinRequests, request, splitResponses } from '../steps.js';
import type { Blinder, TokenType } from '../token-type.js';
import { type Batch, longestFor, mediaType } from '../wire.js';
import { call, fetchDirectory, refuse, type Send, siteOf } from './remote.js';

const FIELDS = ['url', 'name', 'keys', 'requestOrigins', 'credentials', 'headers'];
/** An origin may choose among this many listed keys: the next, the current and the last. Each more splits the crowd. */
const CHOICES = 3;
/** How far the origin's clock may be ahead of ours when it names a new key. */
const SKEW_MS = 300_000;
/** Room for a proxy's page of refusal. */
const LONGEST_REFUSAL = 1 << 16;
/** What an issuer says to a kind or a size of batch that it does not serve. */
const NOT_SERVED = [400, 413, 415, 422, 501];
const NOT_GRANTED = [403, 429];

/** A directory, with what has been learnt of the issuer since it was fetched. */
type Known = Awaited<ReturnType<typeof fetchDirectory>> & { unserved: Set<Batch> };

interface Exchange {
  body: Bytes;
  finish(response: Uint8Array): Bytes[];
}

function exchangeOf(T: TokenType, challenge: Uint8Array, key: Blinder, count: number, batch?: Batch): Exchange {
  if (batch !== 'generic') {
    const { request: body, state } = request(T, challenge, key, batch && count);
    return { body, finish: (bytes) => (batch ? finalizeAmortized(T, state, bytes) : [finalize(T, state, bytes)]) };
  }
  const made = Array.from({ length: count }, () => request(T, challenge, key));
  const body = joinRequests(made.map((one) => one.request));
  return {
    body,
    finish: (bytes) => splitResponses(body, bytes).flatMap((one, i) => (one ? [finalize(T, made[i].state, one)] : [])),
  };
}

export class Supplier {
  /** As `canonical` spells it. */
  readonly name: string;
  readonly pinned: Blinder[] | undefined;
  readonly #site: URL;
  readonly #origins: string[];
  readonly #credentials: RequestCredentials;
  readonly #headers: PassAllowedIssuer['headers'];
  #known: Known | undefined;

  constructor(
    private readonly T: TokenType,
    private readonly send: Send,
    given: string | URL | PassAllowedIssuer,
  ) {
    const plain = typeof given !== 'object' || given instanceof URL;
    const options: Partial<PassAllowedIssuer> = plain ? { url: given } : optionsOf(given, FIELDS, 'each of issuers');
    const { url, name, keys, requestOrigins = [] } = options;
    this.#site = siteOf(url, 'each of issuers');
    this.name = name === undefined ? nameAt(this.#site) : (canonical(nameOf(name, 'name')) as string);
    this.pinned = keys === undefined ? keys : each(keys, 'keys', (key) => T.blinder(T.publicBytes(key)), MOST_KEYS);
    if (this.pinned?.length === 0) fail('invalid-argument', 'keys must have a key, or be left out');
    const others = each(requestOrigins, 'requestOrigins', (site) => siteOf(site, 'each of requestOrigins'));
    this.#origins = [this.#site, ...others].map(({ origin }) => origin);
    this.#credentials = choiceOf(options.credentials, ['same-origin', 'include', 'omit'], 'credentials');
    this.#headers = typeof options.headers === 'function' ? options.headers : headersOf(options.headers);
  }

  /** Whether the application lets this key be used. The directory has its say at issuance. */
  allows(publicKey: Uint8Array): boolean {
    return this.pinned?.some((key) => equalBytes(key.publicKey, publicKey)) ?? true;
  }

  /** At least one token, and up to `count`. */
  async obtain(offer: PassChallenge, count: number): Promise<Bytes[]> {
    const kept = this.#known && Date.now() < this.#known.until ? this.#known : undefined;
    const known = kept && this.#keyIn(kept, offer) ? kept : await this.#refresh();
    const key = this.#keyIn(known, offer);
    if (!key) fail('stale-key', `${known.url.href} lists no current key that fits the challenge`);
    try {
      return await this.#issue(known, offer.challenge, this.T.blinder(key), count);
    } catch (error) {
      this.#known = undefined;
      // A directory that was kept may name a key or an address that the issuer has given up since.
      const fresh = known === kept ? await this.#refresh().catch(() => known) : known;
      const next = this.#keyIn(fresh, offer);
      if (!next || (equalBytes(next, key) && fresh.requestUri === known.requestUri)) throw error;
      return this.#issue(fresh, offer.challenge, this.T.blinder(next), count);
    }
  }

  async #refresh(): Promise<Known> {
    this.#known = { ...(await fetchDirectory(this.send, this.#site, this.T.type)), unserved: new Set() };
    return this.#known;
  }

  #keyIn({ keys }: Known, { publicKey: named }: PassChallenge): Uint8Array | undefined {
    if (named && this.pinned) return this.allows(named) ? named : undefined;
    const started = keys.filter(({ notBefore }) => notBefore <= Date.now() + (named ? SKEW_MS : 0));
    const listed = started.map(({ publicKey }) => publicKey);
    return named
      ? listed.slice(0, CHOICES).find((key) => equalBytes(key, named))
      : listed.find((key) => this.allows(key));
  }

  #requestUrl({ requestUri, url: base }: Known): URL {
    const url = urlOf(requestUri, base);
    if (url && this.#origins.includes(url.origin) && url.href.startsWith(`${url.origin}/`)) return url;
    const where = url ? url.origin.slice(0, 300) : 'no valid URL';
    return fail('unavailable', `${base.href} sends requests to ${where}: if you trust that, list it in requestOrigins`);
  }

  /** A directory does not say which batches its issuer serves, so each kind is tried, and then one token alone. */
  async #issue(known: Known, challenge: Uint8Array, key: Blinder, count: number): Promise<Bytes[]> {
    const url = this.#requestUrl(known);
    const kinds: Batch[] = this.T.type === 1 ? ['amortized', 'generic'] : ['generic'];
    const batch = count > 1 ? kinds.find((kind) => !known.unserved.has(kind)) : undefined;
    const { body, finish } = exchangeOf(this.T, challenge, key, count, batch);
    const headers = headersOf(typeof this.#headers === 'function' ? await this.#headers() : this.#headers);
    headers.set('content-type', mediaType('request', batch));
    headers.set('accept', mediaType('response', batch));
    const init = { method: 'POST', body, headers, credentials: this.#credentials };
    const reply = await call(this.send, url, init, Math.max(longestFor(count), LONGEST_REFUSAL));
    if (reply.status < 300 && reply.type === mediaType('response', batch)) {
      const tokens = finish(reply.body);
      return tokens.length > 0 ? tokens : fail('quota', `${url.href} refused every request of the batch`);
    }
    if (batch && NOT_GRANTED.includes(reply.status)) return this.#issue(known, challenge, key, 1);
    if (!batch || !NOT_SERVED.includes(reply.status)) refuse(url, reply);
    known.unserved.add(batch);
    return this.#issue(known, challenge, key, count);
  }
}

/** The host's own error would quote the value, which may be a password. */
function headersOf(given: HeadersInit | undefined): Headers {
  try {
    return new Headers(given);
  } catch {
    return fail('invalid-argument', 'headers must be valid HTTP headers, or a function that gives them');
  }
}
