// Periods and their scopes, which each side derives from its own clock.
import { utf8 } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { choiceOf, dataCopy, describe, integerOf } from '../core/input.js';
import { optionsOf } from '../core/known.js';
import { termsOf } from '../protocols/group/arguments.js';
import type { Policy, Post } from './api.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
/** How far a member's clock may be off. */
export const SKEW_MS = 300_000;
/** 1970 began on a Thursday. */
const FIRST_MONDAY = 4 * DAY_MS;
const LENGTHS = { day: DAY_MS, hour: HOUR_MS, week: 7 * DAY_MS, ever: Number.POSITIVE_INFINITY };

export const hourAt = (time: number): number => Math.floor(time / HOUR_MS);

const nowByAnyClock = (): number[] => [Date.now() - SKEW_MS, Date.now() + SKEW_MS];

/** The hours whose messages are not yet among the spent tags, unless their epoch has ended. */
export const unlistedHours = (): number[] => [...new Set(nowByAnyClock().map(hourAt))];

/** When the spent tags will have every message that has arrived by now. The clocks of both sides may be off. */
export const allListedAt = (): number => (hourAt(Date.now() + SKEW_MS) + 1) * HOUR_MS + 2 * SKEW_MS;

export type Agreed = ReturnType<typeof policyOf>;

export function policyOf(given: Policy | undefined) {
  const policy = optionsOf(given, ['topic', 'limit', 'per', 'messageBytes'], 'the policy');
  const { topic = 'messages', limit = 5, messageBytes = 16_384 } = policy;
  if (typeof topic !== 'string' || !/^[\w-]{1,64}$/.test(topic)) {
    fail('invalid-argument', 'topic must have from 1 to 64 letters, digits, - and _');
  }
  const per = choiceOf(policy.per, ['day', 'hour', 'week', 'ever'], 'per');
  const lengthMs = LENGTHS[per];

  function periodAt(time: number): string {
    if (per === 'ever') return per;
    const start = time - ((time - FIRST_MONDAY) % lengthMs);
    return new Date(start).toISOString().slice(0, per === 'hour' ? 13 : 10);
  }

  return {
    topic,
    per,
    limit: integerOf(limit, 'limit', 1, 1000),
    messageBytes: integerOf(messageBytes, 'messageBytes', 1, 2 ** 20),
    lengthMs,
    periodAt,
    scopeOf: (period: string): Uint8Array => utf8(`${topic}/${period}`),
    /** The periods in which a server accepts messages now. */
    open: (): string[] => [...new Set(nowByAnyClock().map(periodAt))],

    /** When a period of this policy starts. NaN for any other text. */
    startOf(period: string): number {
      const start = per === 'ever' ? 0 : Date.parse(per === 'hour' ? `${period}:00Z` : period);
      return start >= 0 && periodAt(start) === period ? start : Number.NaN;
    },
  };
}

/** A checked copy of a post, in one form. */
export function postOf({ messageBytes }: Agreed, given: Partial<Post>): Post {
  const { message, link } = given;
  for (const [what, text] of [
    ['message', message],
    ['link', link === undefined ? '' : link],
  ]) {
    if (typeof text !== 'string') fail('invalid-argument', `the ${what} must be a string, not ${describe(text)}`);
  }
  dataCopy(message, 'the message', messageBytes);
  return { message, ...termsOf(given) } as Post;
}
