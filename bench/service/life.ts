// A group's life under load, on two servers. Each event begins while members are at work, and the run fails unless every
// acknowledged report is kept once and nobody passes the limit.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { renameSync } from 'node:fs';
import { promisify } from 'node:util';
import { millisecondsOf } from './goals.js';
import { inParallel, upTo } from './lanes.js';
import { Crowd, type Member, memberOf, REPORTS, textOf } from './members.js';
import { end } from './processes.js';
import { locate } from './servers.js';
import { nameOf, type Site } from './site.js';

const AT_ONCE = 32;

type Stage = [until: number, event?: () => Promise<unknown>];

function eventsOf(site: Site, crowd: Crowd, count: number) {
  const [{ servers }, url, saved] = [crowd, site.server?.url, site.path('saved')];
  const postgres = (tool: string, ...args: string[]) =>
    promisify(execFile)(locate(tool) as string, ['--dbname', url as string, ...args]);
  async function start(i: number): Promise<void> {
    servers[i] = await site.serve(REPORTS, '--workers', '1');
  }

  return {
    start,
    kill: (i: number) => end(servers[i].child, 'SIGKILL').then(() => start(i)),

    backup: () =>
      url ? postgres('pg_dump', '-Fc', '-t', 'veilsig_store', '-f', saved) : site.veilsig('backup group saved'),

    /** Nobody stops the servers: they must notice. */
    async restore(): Promise<void> {
      const goBack = () => postgres('pg_restore', '--clean', '--single-transaction', saved);
      if (url) await goBack();
      else renameSync(site.path('group/books.db'), site.path('damaged.db'));
      for (const server of servers) {
        if (server.isUp) assert.notEqual((await fetch(`${server.url}/health`).catch(() => undefined))?.status, 200);
        assert.equal(await server.ended, 2);
      }
      // A join that was under way may have left half of its records in the restored table.
      if (url) await goBack();
      await site.veilsig(url ? 'restore group' : 'restore group saved');
      crowd.invitations = await site.invite(count);
      await Promise.all([0, 1].map(start));
    },
  };
}

/** Each stage takes the members up to a share of them all. Its event begins when the first of them is done. */
async function round(crowd: Crowd, members: Member[], reports: number, stages: Stage[]): Promise<void> {
  let from = 0;
  for (const [until, event] of stages) {
    const some = members.slice(from, Math.round(until * members.length));
    from += some.length;
    let begin = (): void => {};
    const begun = new Promise<void>((resolve) => {
      begin = resolve;
    });
    const width = Math.min(AT_ONCE, Math.ceil(some.length / 2));
    const ms = await millisecondsOf(() =>
      Promise.all([begun.then(event), inParallel(some, width, (one) => crowd.visit(one, reports).then(begin))]),
    );
    console.error(`${from} members have sent ${reports} each: ${(ms / some.length).toFixed(0)} ms a member`);
  }
}

export async function life(site: Site, { members: count }: { members: number }): Promise<string[]> {
  const crowd = new Crowd([], await site.invite(count));
  const { start, kill, backup, restore } = eventsOf(site, crowd, count);
  await Promise.all([0, 1].map(start));
  const members = upTo(count).map((i) => memberOf(nameOf(i)));
  const [banned, ...others] = members;

  // The ban comes after the backup, so the restore has to bring it back.
  await round(crowd, members, 1, [
    [0.1],
    [0.3, () => kill(0)],
    [0.35, backup],
    [0.4, () => site.veilsig(`revoke group ${banned.name} --ban`)],
    [0.6, restore],
    [1],
  ]);
  assert.equal(await crowd.cheat(banned), 'revoked');
  await round(crowd, others, REPORTS, [[0.5], [0.7, () => site.veilsig('rotate group')], [1, () => kill(1)]]);

  const lost = others.filter(({ joins }) => joins > 1);
  assert(lost.length > 0, 'the restore shut out nobody');
  const [cheats, taken] = [new Set([...lost, ...others.filter((_, i) => i % 50 === 0)]), crowd.statuses[409] ?? 0];
  await inParallel([...cheats], AT_ONCE, async (member) => assert.equal(await crowd.cheat(member), 'quota'));
  assert(crowd.statuses[409] - taken >= cheats.size, 'each cheat must reach a server, and be refused there');
  assert.equal(await crowd.cheat(banned), 'revoked');

  await site.veilsig('messages group --json --out messages.json');
  const kept: { id: string; message: string }[] = JSON.parse(site.read('messages.json'));
  const acknowledged = members.flatMap((member) => member.ids.map((id, i) => `${id} ${textOf(member, i)}`));
  assert.equal(acknowledged.length, 1 + REPORTS * others.length);
  assert.deepEqual(kept.map(({ id, message }) => `${id} ${message}`).sort(), acknowledged.sort());
  return [
    `${kept.length} reports of ${count} members are kept once each, and ${cheats.size} cheats were held to the limit`,
    `${lost.length} members joined again after the restore`,
    `messages by status, with 0 for no answer: ${JSON.stringify(crowd.statuses)}`,
  ];
}
