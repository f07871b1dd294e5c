// Two issuers on one store, whose calls are interleaved in many orders.
import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/entries/index.js';
import { codeOf, seeded } from '../support/basics.js';
import { collect } from '../support/group.js';
import { SHAPES } from './shapes.js';

const ROUNDS = 12;

/** Two issuers whose store takes a seeded number of turns before and after each call. */
function rivals({ scheme, issuerKey, store }, seed) {
  const random = seeded(seed);
  async function dawdle() {
    for (let turns = random(1)[0] % 4 ** (1 + (seed % 3)); turns > 0; turns--) await new Promise(setImmediate);
  }
  const slow =
    (method) =>
    (...given) =>
      dawdle()
        .then(() => store[method](...given))
        .finally(dawdle);
  const slowStore = { list: store.list, add: slow('add'), get: slow('get'), remove: slow('remove') };
  return [0, 1].map(() => scheme.issuer(issuerKey, { store: slowStore }));
}

const settled = (promise) => promise.catch((error) => error.code ?? Promise.reject(error));
const namesOf = async (issuer, wanted) =>
  (await collect(issuer.members())).flatMap(({ name, revoked }) => (revoked === wanted ? name : [])).sort();

describe.each(SHAPES)('$row.name', ({ row, group: create }) => {
  const [method] = row.byName;

  /** Runs the race in each order, and returns the outcomes that it saw. */
  async function eachOrder(base, race) {
    const outcomes = new Set();
    for (let seed = 0; seed < ROUNDS; seed++) {
      const group = await base.fork();
      outcomes.add(await race(group, ...rivals(group, seed)));
    }
    return [...outcomes].sort();
  }

  test('no revocation is lost or made twice', async () => {
    await eachOrder(await create(), async ({ scheme, issuer, sign, catchUp }, a, b) => {
      const revoke = (by, name) => by.revoke({ names: [name] });
      const keys = await Promise.all([
        revoke(a, 'alice'),
        revoke(b, 'bob'),
        revoke(b, 'alice'),
        a.groupKey(),
        b.groupKey(),
      ]);
      expect([await a.revision(), await b.revision(), await namesOf(issuer, true)]).toEqual([2, 2, ['alice', 'bob']]);
      expect(inspect(keys[2]).revision).toBe(2);
      expect([await a.groupKey(), await b.groupKey()]).toEqual(Array(2).fill(await issuer.groupKey()));
      expect(scheme.verifier(keys[0]).verify(sign('alice', 'm'), 'm')).toBe(false);
      await catchUp('carol', method);
      expect(scheme.verifier(keys[2]).verify(sign('carol', 'm'), 'm')).toBe(true);
    });
  });

  test.each(['invitation', 'duplicate'])(
    'of two requests for one name, one gets in and one gets `%s`',
    async (code) => {
      const base = await create();
      const first = await base.apply('dave');
      const second = await (code === 'invitation'
        ? base.scheme.requestJoin(base.groupKey, first.invitation)
        : base.apply('dave'));
      const winners = await eachOrder(base, async ({ scheme, issuer, opener }, a, b) => {
        const answers = await Promise.all([a.issue(first.request), b.issue(second.request)].map(settled));
        const winner = 1 - answers.indexOf(code);
        const memberKey = await scheme.finishJoin([first, second][winner].pending, answers[winner]);
        expect(await namesOf(issuer, false)).toEqual(['alice', 'bob', 'carol', 'dave']);
        if (opener) expect((await opener.open(scheme.signer(memberKey).sign('m'), 'm')).name).toBe('dave');
        return winner;
      });
      expect(winners).toEqual([0, 1]);
    },
  );

  test('twins of one request get one response', async () => {
    const base = await create();
    const { request } = await base.apply('dave');
    await eachOrder(base, async ({ issuer }, a, b) => {
      const responses = await Promise.all([a.issue(request), b.issue(request)]);
      expect(responses).toEqual(Array(2).fill(await issuer.issue(request)));
    });
  });

  test('a name that is revoked while it joins is out, wherever the revocation falls', async () => {
    const base = await create();
    const { request, pending } = await base.apply('dave');
    const outcomes = new Set();
    // One call runs whole while the other waits before its store call number `at`.
    for (const waits of ['issue', 'revoke']) {
      for (let at = 0, interrupted = true; interrupted; at++) {
        const { scheme, issuerKey, issuer, store, members, catchUp } = await base.fork();
        const moves = {
          issue: (by) => settled(by.issue(request)).then((answer) => (moves.answer = answer)),
          revoke: (by) => by.revoke({ names: ['dave'] }),
        };
        const other = () => moves[waits === 'issue' ? 'revoke' : 'issue'](issuer);
        let calls = 0;
        const held =
          (method) =>
          async (...given) => {
            if (calls++ === at) await other();
            return store[method](...given);
          };
        await moves[waits](scheme.issuer(issuerKey, { store: { ...store, add: held('add'), get: held('get') } }));
        interrupted = calls > at;
        if (!interrupted) await other();

        expect(await namesOf(issuer, false)).toEqual(['alice', 'bob', 'carol']);
        outcomes.add(typeof moves.answer === 'string' ? moves.answer : 'answered');
        if (typeof moves.answer === 'string') continue;
        members.dave = await scheme.finishJoin(pending, moves.answer);
        expect(await codeOf(() => catchUp('dave', method))).toBe('revoked');
      }
    }
    expect([...outcomes].sort()).toEqual(['answered', 'invitation']);
  });

  if (method !== 'refresh') return;

  test('a refresh that races with the revocation is never for the new epoch', async () => {
    await eachOrder(await create(), async ({ scheme, members }, a, b) => {
      const [nextKey, ...refreshes] = await Promise.all(
        [a.revoke({ names: ['alice'] }), a.refresh('alice'), b.refresh('alice')].map(settled),
      );
      for (const refresh of refreshes.filter((refresh) => refresh !== 'revoked')) {
        expect(await codeOf(() => scheme.updateKey(members.alice, nextKey, refresh))).toBe('stale-key');
      }
      expect(await settled(b.refresh('alice'))).toBe('revoked');
    });
  });
});
