// The client of RFC 9577: a `fetch` that answers challenges.
import type { Bytes } from '../../../core/bytes.js';
import { fail, outcomeOf, VeilsigError } from '../../../core/errors.js';
import { choiceOf, each, hookOf, integerOf } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import { Recent } from '../../../core/recent.js';
import { storeOf } from '../../../stores/store.js';
import type { PassChallenge, PassClient, PassClientOptions } from '../api.js';
import { readChallenges, writeHeader } from '../headers.js';
import { canonical, nameAt } from '../names.js';
import type { TokenType } from '../token-type.js';
import { MOST_TOKENS } from '../wire.js';
import { sendOf } from './remote.js';
import { Repeatable } from './repeatable.js';
import { Supplier } from './supplier.js';
import { type Pocket, pocketOf, Wallet } from './wallet.js';

const OPTIONS = ['issuers', 'store', 'batch', 'perHour', 'bare', 'fetch', 'onIgnored'];
const MOST_ISSUERS = 16;
/** Tokens for one call. It takes more than one only after a redirect, or a stored token whose key may have ended. */
const MOST_ANSWERS = 3;

/** A challenge that the client is willing to answer. */
interface Demand {
  offer: PassChallenge;
  supplier: Supplier;
  pocket: Pocket;
}

/** Apart from the client's closure, so that the listener does not keep the wallet alive. */
function dropOnNewNetwork(wallet: WeakRef<Wallet>): void {
  addEventListener('online', function drop() {
    const alive = wallet.deref();
    if (alive) alive.drop('bound').catch(() => {});
    else removeEventListener('online', drop);
  });
}

export function createClient(T: TokenType, given: PassClientOptions): PassClient {
  const options = optionsOf(given, OPTIONS);
  const [send, onIgnored] = [sendOf(options.fetch), hookOf(options.onIgnored, 'onIgnored')];
  const allowed = options.issuers as PassClientOptions['issuers'];
  const suppliers = each(allowed, 'issuers', (issuer) => new Supplier(T, send, issuer), MOST_ISSUERS);
  if (suppliers.length === 0) fail('invalid-argument', 'issuers must name at least one');
  const batch = integerOf(options.batch ?? 10, 'batch', 1, MOST_TOKENS);
  const bare = choiceOf(options.bare, [false, true], 'bare');
  const wallet = new Wallet(storeOf(options.store), T.type, integerOf(options.perHour ?? 500, 'perHour', 1));
  if ('ononline' in globalThis) dropOnNewNetwork(new WeakRef(wallet));
  const [filling, seen] = [new Map<string, Promise<unknown>>(), new Recent<true>(256)];

  function demandOf(site: string, offer: PassChallenge): Demand {
    const supplier = suppliers.find(({ name }) => name === canonical(offer.issuerName));
    if (!supplier) {
      fail('wrong-group', `the challenge names ${JSON.stringify(offer.issuerName.slice(0, 60))}, not one of issuers`);
    }
    if (offer.origins.length > 0 && !offer.origins.some((name) => canonical(name) === site)) {
      fail('wrong-group', `the challenge came from ${site}, which is not among its origins`);
    }
    if (offer.publicKey && !supplier.allows(offer.publicKey)) fail('stale-key', "the challenge's key is not pinned");
    return { offer, supplier, pocket: pocketOf(site, offer, supplier.pinned) };
  }

  /** The first challenge of a response that may be answered. */
  function demandIn(response: Response, request: Repeatable): Demand | undefined {
    if (response.status !== 401) return undefined;
    const first = outcomeOf(() => {
      const site = nameAt(request.follow(response));
      const offers = readChallenges(response.headers.get('www-authenticate'), T.type);
      const outcomes = offers.map((offer) => outcomeOf(() => demandOf(site, offer)));
      const chosen = outcomes.find(({ ok }) => ok) ?? outcomes[0];
      if (chosen?.ok) return chosen;
      const advice = 'from another origin, CORS must expose WWW-Authenticate';
      throw chosen?.error ?? new VeilsigError('wrong-scheme', `there is no challenge of type ${T.type}: ${advice}`);
    });
    if (!first.ok) onIgnored?.(first.error);
    return first.ok ? first : undefined;
  }

  /**
   * Stores a new batch, but for the first `needed` tokens, which it returns unless the request is aborted. The site that
   * was called pays, since redirects can lead to any number of others.
   */
  function fill(
    { offer, supplier, pocket }: Demand,
    request: Repeatable,
    wanted: number,
    needed: number,
  ): Promise<Bytes[]> {
    const filled = wallet
      .withinLimit(request.called, wanted, (count) => supplier.obtain(offer, count))
      .then(async (tokens) => {
        const spared = request.signal?.aborted ? 0 : needed;
        await wallet.put(pocket, tokens.slice(spared));
        return tokens.slice(0, spared);
      })
      .finally(() => filling.delete(pocket.fitting));
    filling.set(pocket.fitting, filled);
    return filled;
  }

  async function tokenFor(demand: Demand, request: Repeatable): Promise<{ token: Uint8Array; stored: boolean }> {
    const { pocket, offer } = demand;
    for (;;) {
      const token = await wallet.take(pocket);
      if (token) return { token, stored: true };
      // A context may be for one request only, until it has come twice.
      const recurs = offer.context.length === 0 || seen.has(pocket.fitting);
      seen.set(pocket.fitting, true);
      const running = filling.get(pocket.fitting);
      if (running) await request.unlessAborted(running);
      else
        return { token: (await request.unlessAborted(fill(demand, request, recurs ? batch : 1, 1)))[0], stored: false };
    }
  }

  return {
    async fetch(input, init) {
      const request = new Repeatable(send, input, init);
      let response = await request.send();
      let outdated: Pocket | undefined;
      for (let answers = 0; answers < MOST_ANSWERS; answers++) {
        const demand = demandIn(response, request);
        if (!demand) break;
        response.body?.cancel().catch(() => {});
        if (outdated) await wallet.drop(outdated);
        const { token, stored } = await tokenFor(demand, request);
        response = await request.send(writeHeader({ token }, bare));
        outdated = response.status === 401 && !response.redirected ? demand.pocket : undefined;
        if (outdated && (!stored || demand.offer.publicKey)) break;
      }
      return response;
    },

    async prefetch(input, init) {
      const request = new Repeatable(send, input, init);
      const response = await request.send();
      response.body?.cancel().catch(() => {});
      const demand = demandIn(response, request);
      if (!demand) return 0;
      const lacking = batch - (await wallet.held(demand.pocket)).length;
      if (lacking > 0)
        await request.unlessAborted(filling.get(demand.pocket.fitting) ?? fill(demand, request, lacking, 0));
      return (await wallet.held(demand.pocket)).length;
    },

    async forget(how) {
      const what = choiceOf(optionsOf(how, ['all']).all, [false, true], 'all') ? 'all' : 'bound';
      // Not awaited, since the call may come from the `headers` of that very request.
      for (const running of filling.values()) running.then(() => wallet.drop(what)).catch(() => {});
      await wallet.drop(what);
    },
  };
}
