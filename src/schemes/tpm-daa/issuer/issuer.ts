// The issuer of the group schemes, with the format's own values on the outside.
import { type Bytes, EMPTY, equalBytes } from '../../../core/bytes.js';
import type { ValueOf } from '../../../core/codec.js';
import { fail, VeilsigError } from '../../../core/errors.js';
import { choiceOf, integerOf } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import { lazily } from '../../../core/lazily.js';
import { Pacer, TASK_OPTIONS } from '../../../core/task.js';
import { headerlessBytes } from '../../../formats/headerless.js';
import type { GroupKeys } from '../../../protocols/group/api.js';
import { nameOf } from '../../../protocols/group/arguments.js';
import { booksOf, IssuerKey, JoinResponse, MemberKey, RefreshMessage } from '../../../protocols/group/formats.js';
import { bookkeeping, type GroupProtocol } from '../../../protocols/group/protocol.js';
import { createIssuer, ONE_DAY_MS } from '../../../protocols/group/roles/issuer.js';
import { type Store, storeOf } from '../../../stores/store.js';
import type { TpmDaaIssuer, TpmDaaSetupOptions } from '../api.js';
import { hasHeader, leakedSecretOf, readHeld } from '../member-key.js';
import type { Tools } from '../tools.js';
import { attestationOf } from './attestation.js';
import { openDesk } from './desk.js';

/** The format's issuer key is x and y alone, so the seals of the books derive from them. */
function booksKeyOf({ setting, keys }: Tools, secret: Uint8Array): ValueOf<typeof IssuerKey> {
  const gpk = keys.publicKey(secret);
  const [issuerSeal, registrySeal] = [setting.Hb('issuer seal', secret), setting.Hb('registry seal', secret)];
  return { books: booksOf(setting, keys.groupOf(gpk).gid0), issuerSeal, registrySeal, gpk, secret };
}

export async function setup(tools: Tools, given: TpmDaaSetupOptions): Promise<GroupKeys> {
  const { setting, keys } = tools;
  const options = optionsOf(given, ['store', 'issuerKey', ...TASK_OPTIONS]);
  const [store, pacer] = [storeOf(options.store), new Pacer(options)];
  const issuerKey =
    options.issuerKey === undefined ? setting.Fr.encodeAll(setting.scalars(2)) : keys.issuerKey(options.issuerKey);
  const { books, registrySeal: seal, gpk } = booksKeyOf(tools, issuerKey);
  const { createRegistry } = await bookkeeping();
  await pacer.breathe();
  if (await createRegistry(setting, store, books, { seal, exchange: EMPTY, gpk }))
    return { groupKey: gpk.slice(), issuerKey };
  return fail('duplicate', 'the store already holds this group');
}

/** The books advise `restore`, which needs a group key that carries its history. */
async function advising<T>(work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    const at = error instanceof VeilsigError ? error.message.indexOf('Call issuer.restore') : -1;
    if (at < 0) throw error;
    const advice = 'Restart the issuers, then revoke { lost: true } and every name that was revoked since the backup';
    return fail(error.code, error.message.slice(0, at) + advice);
  });
}

export function issuerOf(
  tools: Tools,
  protocol: GroupProtocol,
  issuerKey: unknown,
  given: { store: Store },
): TpmDaaIssuer {
  const { setting, keys } = tools;
  const { Fr, G1, Point, wire } = setting;
  const key = booksKeyOf(tools, keys.issuerKey(issuerKey));
  const store = storeOf(optionsOf(given, ['store']).store);
  const books = createIssuer(protocol, wire.write('issuer-key', IssuerKey.encode(key)), { store });
  const desk = lazily(() => openDesk(tools, protocol, store, key));

  async function publicKeyIn(framed: Promise<Bytes>): Promise<Bytes> {
    const { view } = protocol.current(await advising(framed));
    return (view.epoch > 0 ? view.state : view.gpk).slice();
  }

  /** Only f shows a leak. The Q in a member key is no secret, so anyone could write another member's there. */
  function publicValueOf(leakedKey: unknown): Uint8Array {
    const f = Fr.decode(leakedSecretOf(setting, leakedKey));
    const group = hasHeader(leakedKey) && keys.groupOf(readHeld(setting, 'member-key', leakedKey).bare);
    if (group && !equalBytes(group.gid0, keys.groupOf(key.gpk).gid0))
      fail('wrong-group', 'the leaked key belongs to another group');
    return Point.encode(G1.mul(G1.base, f));
  }

  function framedKey(leakedKey: unknown): Bytes {
    const view = { revision: 0, epoch: 0, gpk: key.gpk, state: EMPTY, signatures: EMPTY };
    return wire.write('member-key', MemberKey.encode({ view, key: publicValueOf(leakedKey) }));
  }

  return {
    async invite(name, given) {
      const options = optionsOf(given, ['ttlMs', 'newIdentity', 'tpmKey', 'endorsementKey']);
      const { ttlMs = ONE_DAY_MS } = options;
      const terms = {
        ttlMs: integerOf(ttlMs, 'ttlMs', 1),
        newIdentity: choiceOf(options.newIdentity, [false, true], 'newIdentity'),
      };
      const [checked, tpm] = [nameOf(name), attestationOf(setting, options)];
      return (await desk()).invite(checked, ttlMs, tpm, () => advising(books.invite(checked, terms)));
    },

    async issue(request, options) {
      const { name } = optionsOf(options, ['name']);
      const [bytes, checked] = [headerlessBytes(request, 'join request'), name === undefined ? name : nameOf(name)];
      // Each revision here is one epoch.
      const response = await advising((await desk()).admit(bytes, checked, books.revision, books.issue));
      return JoinResponse.decode(wire.readMessage('join-response', response)).credential.slice();
    },

    async revoke(given, ...extra) {
      const target = optionsOf(
        given as { leakedKey?: unknown },
        ['names', 'method', 'ban', 'leakedKey', 'lost'],
        'the target',
      );
      const leakedKey = target.leakedKey === undefined ? undefined : framedKey(target.leakedKey);
      return publicKeyIn(books.revoke({ ...target, leakedKey }, ...extra));
    },

    async refresh(...given) {
      return RefreshMessage.decode(
        wire.readMessage('refresh', await advising(books.refresh(...given))),
      ).credential.slice();
    },

    groupKey: async (options) => publicKeyIn(books.groupKey(optionsOf(options, ['revision']))),
    pardon: (...given) => advising(books.pardon(...given)),
    revision: (...given) => advising(books.revision(...given)),
    members: books.members,
  };
}
