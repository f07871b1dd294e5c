// The routes that need no secret, and know nobody.
import { fail, VeilsigError } from '../../core/errors.js';
import { sharingNext } from '../../core/lazily.js';
import { toText } from '../../formats/text.js';
import { writeGroupKey } from '../../protocols/group/formats.js';
import { type Answer, jsonOf, ours, refusal, textIn } from '../../protocols/http/server.js';
import { readTicket } from '../../protocols/quota/ticket.js';
import type { HandlerOptions, Post } from '../api.js';
import { CLOSED, NO_RECORDS, Updates } from '../exchange.js';
import { type Agreed, DAY_MS, postOf, SKEW_MS, unlistedHours } from '../policy.js';
import type { Mailbox } from './mailbox.js';
import type { Site } from './site.js';

/** How long after its start a period still answers a retry. */
const RETRIES_MS = 366 * DAY_MS;
/** Room for a ticket, a link and sixteen attributes. JSON takes at most six bytes for one. */
const BESIDES_MESSAGE = 65_536;
/** A message that was verified as its epoch ended is stored within this time. */
const UNDER_WAY_MS = 10_000;

function revisionIn(url: URL): number {
  const since = url.searchParams.get('since') ?? '0';
  if (/^\d{1,10}$/.test(since) && Number(since) <= NO_RECORDS) return Number(since);
  return fail('invalid-argument', 'since must be the number of a revision');
}

const sameText = (a: Post, b: Post): boolean =>
  JSON.stringify([a.message, a.link, a.disclose]) === JSON.stringify([b.message, b.link, b.disclose]);

export function postingRoutes(
  site: Site,
  mailbox: Mailbox,
  policy: Agreed,
  options: Pick<HandlerOptions, 'screen' | 'onMessage' | 'keepDays'>,
) {
  const { screen, onMessage, keepDays } = options;
  // The server that kept a message may have had another clock.
  const deletedAfterMs = policy.lengthMs + (keepDays ?? Number.POSITIVE_INFINITY) * DAY_MS;
  const rememberedMs = Math.min(RETRIES_MS, deletedAfterMs - 2 * SKEW_MS);

  /** Whether a period takes messages. One that has ended only tells a retry whether it had arrived. */
  function isOpen(period: string): boolean {
    const open = policy.open();
    if (open.includes(period)) return true;
    const age = Date.now() - policy.startOf(period);
    if (age > 0 && age < rememberedMs) return false;
    if (age > 0)
      fail('invalid-argument', `the period ${period} ended too long ago to tell whether this message arrived`);
    return fail(
      'invalid-argument',
      `the period is ${open.at(-1)} here: check the device's clock and the client's policy`,
    );
  }

  async function verified(ticket: string, period: string, post: Post) {
    const { topic, limit } = policy;
    try {
      const { signature, scope } = readTicket(ticket, { scope: policy.scopeOf(period), limit });
      return { ...(await site.check({ ...post, signature, scope })), signature, scope };
    } catch (error) {
      if (!(error instanceof VeilsigError) || (error.code !== 'quota' && error.code !== 'invalid-signature'))
        throw error;
      return fail(
        error.code,
        `${error.message}. Here the policy has the topic "${topic}" and the limit ${limit}: check the client's`,
      );
    }
  }

  // The list changes only with the hour and the epoch. A name is revoked before it gets a new device, which therefore
  // finds all that the earlier ones have spent. An epoch's first list may miss a message under way, so it is made again.
  let listed: { state: string; body: string } | undefined;
  let met = { epoch: -1, at: 0 };
  const spentTags = sharingNext(async () => {
    const [{ epoch }, periods] = [(await site.since(NO_RECORDS)).current.view, policy.open()];
    if (met.epoch !== epoch) met = { epoch, at: Date.now() };
    const state = [epoch, Date.now() - met.at > UNDER_WAY_MS, ...unlistedHours(), ...periods].join();
    if (listed?.state !== state) {
      const entries = periods.map(async (period) => [period, await mailbox.tags(period, epoch)]);
      listed = { state, body: JSON.stringify(Object.fromEntries(await Promise.all(entries))) };
    }
    return listed.body;
  });

  return {
    async 'GET group-key'(_request: Request, url: URL): Promise<Answer> {
      const { current, steps } = await site.since(revisionIn(url));
      return { body: toText(writeGroupKey(site.setting.wire, current, steps)) };
    },

    async 'GET updates'(_request: Request, url: URL): Promise<Answer> {
      const { current, steps } = await site.since(revisionIn(url));
      return { body: Updates.encode({ epoch: current.view.epoch, steps }) };
    },

    'GET spent-tags': async (): Promise<Answer> => ({
      body: await spentTags(),
      headers: { 'content-type': 'application/json' },
    }),

    async 'POST messages'(request: Request): Promise<Answer> {
      const body = await jsonOf(request, 6 * policy.messageBytes + BESIDES_MESSAGE);
      const [period, post] = [textIn(body, 'period'), postOf(policy, body)];
      const open = isOpen(period);
      const { signature, scope, tag, pseudonym } = await verified(textIn(body, 'ticket'), period, post);
      const shown = { ...post, ...(pseudonym && { pseudonym }) };

      // The retry of a message that is kept already is not screened again: the verdict may have changed since.
      const objection = open && screen && (await ours(() => screen(structuredClone(shown))));
      if (objection && !(await mailbox.get(`${period}.${tag}`))) fail('invalid-argument', String(objection));
      // In a period that has ended the slot is filled with nothing, so a copy that is still under way cannot arrive later.
      const kept = open ? { ...shown, signature: toText(signature), scope } : undefined;
      const { isNew, held } = await mailbox.settle(period, tag as string, kept);
      if (!held)
        return refusal(CLOSED, 'quota', `the period ${period} has ended, and this message did not arrive in it`);
      if (!isNew && !sameText(held, post)) fail('slot-taken', "another message holds this member's slot");
      const receipt = { id: held.id, pseudonym };
      if (onMessage) await mailbox.once(held, isNew, () => ours(() => onMessage(held)));
      return { status: isNew ? 201 : 200, body: receipt };
    },
  };
}
