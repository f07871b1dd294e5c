import { equalBytes, toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { choiceOf, integerOf, LIMITS } from '../../../core/input.js';
import { expectNoOptions, optionsOf } from '../../../core/known.js';
import { lazily, oneAtATime } from '../../../core/lazily.js';
import { Pacer, TASK_OPTIONS } from '../../../core/task.js';
import { type Store, storeOf } from '../../../stores/store.js';
import type { Certifying, Ending, RefreshingIssuer, Rotating } from '../api.js';
import { nameOf, namesOf } from '../arguments.js';
import { certifiedOf } from '../attributes.js';
import type { Books } from '../books/books.js';
import type { Generation } from '../books/generation.js';
import { type Closing, checkpointOf, closingOf } from '../checkpoint.js';
import { IssuerKey, JoinRequest, readGroupKey } from '../formats.js';
import { bookkeeping, type GroupProtocol } from '../protocol.js';
import { targetOf } from './target.js';
import { checkerOf, localOf } from './verifier.js';

export const ONE_DAY_MS = 24 * 60 * 60 * 1000;

export const RETURNS: unique symbol = /* @__PURE__ */ Symbol('returns');
export const ANSWERED: unique symbol = /* @__PURE__ */ Symbol('answered');

/** What a service needs of an issuer beyond its public methods. */
export interface Returns {
  /** Whether a join request's name may have had an earlier device. */
  [RETURNS](request: unknown): Promise<boolean>;
  /** The response that a live member got for this very request. It needs no invitation. */
  [ANSWERED](name: string, request: unknown): Promise<{ returning: boolean; response: Uint8Array } | undefined>;
}

type AnyIssuer = RefreshingIssuer<unknown, Certifying>;
type Bookkeeping = Awaited<ReturnType<typeof bookkeeping>>;

export function createIssuer(protocol: GroupProtocol, issuerKey: unknown, options?: { store: Store }): AnyIssuer {
  const key = IssuerKey.decode(protocol.wire.readKey('issuer-key', issuerKey));
  const store = storeOf(optionsOf(options, ['store']).store);
  const open = async (): Promise<Books> => (await bookkeeping()).Books.open(protocol, store, key);
  let opened = lazily(open);
  /** This issuer's revocations run in turn. They would be correct without, but each would redo its work for the others. */
  const inTurn = oneAtATime();

  async function reading(): Promise<Books> {
    const books = await opened();
    await books.log.catchUp();
    books.generation?.expectCurrent();
    return books;
  }

  async function writing<T>(work: (books: Books, code: Bookkeeping) => Promise<T>): Promise<T> {
    const [books, code] = [await opened(), await bookkeeping()];
    return books.writing(() => work(books, code));
  }

  /** For work that may end an epoch. A checkpoint's epoch is settled at the call, before the wait for its turn. */
  function ending<T>(checkpoint: unknown, work: (closing: Closing) => Promise<T>): Promise<T> {
    const closing = closingOf(opened, checkpointOf(checkpoint));
    closing.catch(() => {}); // it is awaited in its turn
    return inTurn(async () => work(await closing));
  }

  const issuer: AnyIssuer = {
    async invite(name, given) {
      const known = ['ttlMs', 'newIdentity', ...(protocol.scheme.attributes ? ['attributes'] : [])];
      const { ttlMs = ONE_DAY_MS, newIdentity, attributes } = optionsOf(given, known);
      const invitee = {
        name: nameOf(name),
        attributes: certifiedOf(protocol, key.gpk, attributes),
        ttlMs: integerOf(ttlMs, 'ttlMs', 1),
        newIdentity: choiceOf(newIdentity, [false, true], 'newIdentity'),
      };
      return writing((books, { invite }) => invite(books, invitee));
    },

    async issue(request, extra?: unknown) {
      expectNoOptions(extra);
      const fields = protocol.wire.readMessage('join-request', request);
      return writing((books, { issue }) => issue(books, fields));
    },

    async revoke(target, extra?: unknown) {
      expectNoOptions(extra);
      const checked = targetOf(protocol, key.gpk, target);
      const { checkpoint } = target as Ending;
      await ending(checkpoint, (closing) => writing((books, { revoke }) => revoke(books, checked, closing)));
      return (await opened()).groupKey();
    },

    async pardon(name, extra?: unknown) {
      expectNoOptions(extra);
      const checked = nameOf(name);
      await writing(async (books, { seatsOf }) => {
        await seatsOf(books, [checked], 'there is no ban to lift');
        await books.bans.set(checked, false);
      });
    },

    async restore(publishedKey, given) {
      const { names } = optionsOf(given, ['names']);
      const checked = names === undefined ? undefined : namesOf(names, LIMITS.listEntries);
      const published = readGroupKey(protocol.wire, publishedKey);
      if (!equalBytes(published.view.gpk, key.gpk))
        fail('wrong-group', 'this group key is for another group than this issuer key');
      protocol.expectLists(published);
      checkerOf(protocol, published, localOf(protocol, key.gpk, {})); // decodes the state and every entry
      await inTurn(async () => {
        const [before, books] = [await opened(), await open()];
        await (await bookkeeping()).restore(books, published, checked);
        // An issuer that has seen more than this key goes on refusing to write.
        if (books.log.history.includes(before.log.history.sum)) opened = async () => books;
      });
    },

    async refresh(name, extra?: unknown) {
      expectNoOptions(extra);
      const checked = nameOf(name);
      return writing((books, { refreshOf }) => refreshOf(books, checked));
    },

    async groupKey(given) {
      const { since = 0, revision } = optionsOf(given, ['since', 'revision']);
      integerOf(since, 'since', 0);
      if (revision !== undefined) integerOf(revision, 'revision', 0);
      const books = await reading();
      await books.signpost();
      return books.groupKey(since, revision);
    },

    async revision(extra?: unknown) {
      expectNoOptions(extra);
      return (await reading()).log.history.revision;
    },

    async *registry(extra?: unknown) {
      expectNoOptions(extra);
      await reading();
      yield* store.list(`${toHex(key.books)}/registry/`);
    },

    async *members(extra?: unknown) {
      expectNoOptions(extra);
      yield* (await bookkeeping()).membersOf(await reading());
    },
  };
  if (!protocol.scheme.revocation.generations) return issuer;

  /** Another issuer with this key can get the same result again, in case this one's was lost. */
  let rotated = false;
  const rotating: Rotating & Returns = {
    async [RETURNS](request) {
      const { secret } = JoinRequest.decode(protocol.wire.readMessage('join-request', request));
      const { invitations } = await opened();
      return ((await invitations.get(invitations.hidden(secret)))?.seat ?? 0) > 0;
    },

    async [ANSWERED](name, request) {
      return (await bookkeeping()).answered(await reading(), name, protocol.wire.readMessage('join-request', request));
    },

    async rotate(given) {
      const options = optionsOf(given, ['rootKey', 'checkpoint', ...TASK_OPTIONS]);
      const rootSecret = protocol.wire.readKey('root-key', options.rootKey);
      const pacer = new Pacer(options);
      return ending(options.checkpoint, async (closing) => {
        const rotation = { rootSecret, closing, pacer };
        const [books, { rotate }] = [await opened(), await bookkeeping()];
        const next = await books.writing(() => rotate(books, books.generation as Generation, rotation), !rotated);
        rotated = true;
        return next;
      });
    },

    async census(extra?: unknown) {
      expectNoOptions(extra);
      return (await bookkeeping()).census(await reading());
    },
  };
  return { ...issuer, ...rotating };
}
