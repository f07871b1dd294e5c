// The member's slots in each period.
import { utf8 } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { toText } from '../../formats/text.js';
import type { Signer } from '../../protocols/group/api.js';
import type { AnyContext } from '../../protocols/group/protocol.js';
import { scopeOfSlot } from '../../protocols/quota/rule.js';
import { ownerOf, spendAs } from '../../protocols/quota/spend.js';
import { readTicket, ticketOf } from '../../protocols/quota/ticket.js';
import type { Post } from '../api.js';
import { type Agreed, allListedAt } from '../policy.js';
import type { Device, Held } from './keyring.js';
import { about } from './notes.js';
import { Postponed } from './pauses.js';

/** A ticket, with the period that it is for. */
export interface Attempt {
  period: string;
  ticket: string;
}

interface Aside {
  slot: number;
  marks: string[];
}

export class Slots {
  readonly #ttlMs: number | undefined;

  constructor(
    private readonly device: Device,
    private readonly policy: Agreed,
  ) {
    this.#ttlMs = Number.isFinite(policy.lengthMs) ? 3 * policy.lengthMs : undefined;
  }

  /** Notes which of this member's slots the server has as spent. It asks for all tags, and so shows none. */
  async #learn(signer: Signer<AnyContext>): Promise<void> {
    const { device, policy } = this;
    const lists = await device.remote.json<Record<string, unknown>>('spent-tags');
    if (!Object.values(lists).some(Array.isArray))
      fail('unavailable', 'the list of spent tags is not that of a handler');
    for (const period of policy.open()) {
      const spent = new Set(Array.isArray(lists[period]) ? lists[period] : []);
      for (let slot = 0; slot < policy.limit && spent.size > 0; slot++) {
        const tag = this.#tagOf(signer, period, slot);
        if (spent.has(tag)) await device.notes.add(this.#spentPlace(period, tag), {}, this.#ttlMs);
      }
    }
  }

  #spentPlace(period: string, tag: string): string {
    return `spent/${this.policy.topic}/${period}/${tag}`;
  }

  /**
   * Takes in that a copy of this key has spent the attempt's slot. The list lacks that copy's newest messages, whether or
   * not it has this one, and each clash shows the server two messages of one author. So no slot is taken before the next list.
   */
  async lose(signer: Signer<AnyContext>, attempt: Attempt): Promise<void> {
    const { notes, pauses } = this.device;
    const { period } = attempt;
    const place = this.#spentPlace(period, this.#tagOf(signer, period, this.#slotOf(attempt)));
    // A message that has waited offers its ticket again, and must not wait again.
    if (pauses.meanMs > 0 && !(await notes.get(place))) {
      const until = allListedAt() + about(pauses.meanMs);
      await notes.add(`behind/${this.policy.topic}/${period}`, { until }, this.#ttlMs);
    }
    await notes.add(place, {}, this.#ttlMs);
    if (pauses.meanMs === 0) await this.#learn(signer);
  }

  async #expectInformed(signer: Signer<AnyContext>, period: string): Promise<void> {
    const { notes, pauses } = this.device;
    const place = `behind/${this.policy.topic}/${period}`;
    const behind = await notes.get<{ until: number }>(place);
    if (!behind) return;
    // A time further ahead was drawn under a clock that has been put back since.
    if (behind.until > Date.now() && behind.until < allListedAt() + 2 * pauses.meanMs)
      throw new Postponed(behind.until - Date.now());
    await this.#learn(signer);
    await notes.remove(place, behind);
  }

  /**
   * Learns what an earlier device has spent in this topic. Only a returning member asks, so messages pause after it. The
   * client that joins does it then, and one of another topic on the same store when it first runs.
   */
  async learnOnce({ returning, join }: Held, signer: Signer<AnyContext>): Promise<void> {
    const { notes, pauses } = this.device;
    const place = `learnt/${this.policy.topic}/${join}`;
    if (!returning || (await notes.get(place))) return;
    await pauses.begin();
    await this.#learn(signer);
    await notes.add(place, {});
  }

  /**
   * Keeps the slot of a message that was given up. Its next ticket will have a tag that the server may have seen, so only
   * a message that shares one of these `marks` gets it.
   */
  async setAside(name: string, marks: string[], attempt: Attempt): Promise<void> {
    const aside: Aside = { marks, slot: this.#slotOf(attempt) };
    await this.device.notes.add(`aside/${this.policy.topic}/${attempt.period}/${name}`, aside, this.#ttlMs);
  }

  /** A ticket in a slot of the current period: one that was set aside for it, or a free one. The same `name` gets the same. */
  async take(signer: Signer<AnyContext>, post: Post, name: string, marks: string[]): Promise<Attempt> {
    const { notes } = this.device;
    const { topic, limit, periodAt, scopeOf } = this.policy;
    const period = periodAt(Date.now());
    const scope = scopeOf(period);
    await this.#expectInformed(signer, period);
    const spentTags = (await notes.list(`spent/${topic}/${period}/`)).map(([key]) => key.slice(-64));

    let othersAside = 0;
    for (const [place, aside] of await notes.list<Aside>(`aside/${topic}/${period}/`)) {
      const heir = aside.marks.some((mark) => marks.includes(mark))
        ? await notes.settle(`heir/${place}`, { name }, this.#ttlMs)
        : await notes.get<{ name: string }>(`heir/${place}`);
      if ((heir && heir.name !== name) || aside.slot >= limit) continue;
      if (spentTags.includes(this.#tagOf(signer, period, aside.slot))) continue;
      if (heir) return this.#sign(signer, post, period, aside.slot);
      othersAside++;
    }

    const { message, ...terms } = post;
    const rule = { ...terms, scope, limit, store: notes.store, ttlMs: this.#ttlMs, spentTags };
    const ticket = await spendAs(signer, message, rule, utf8(name)).catch((error) => {
      if (error.code !== 'quota') throw error;
      const advice = `. Refused or discarded messages hold ${othersAside}: repeat one's text, or correct it under its key`;
      return fail(
        'quota',
        `this member has reached the limit of ${limit} in the period ${period}${othersAside ? advice : ''}`,
      );
    });
    return { period, ticket: toText(ticket) };
  }

  /** The same slot under a newer key. It has the same tag, so the server still knows a retry. */
  signAgain(signer: Signer<AnyContext>, post: Post, attempt: Attempt): Attempt {
    return this.#sign(signer, post, attempt.period, this.#slotOf(attempt));
  }

  #tagOf(signer: Signer<AnyContext>, period: string, slot: number): string {
    return ownerOf(signer, 'spend').tag(scopeOfSlot(this.policy.scopeOf(period), slot));
  }

  #slotOf({ period, ticket }: Attempt): number {
    return readTicket(ticket, { scope: this.policy.scopeOf(period), limit: Number.POSITIVE_INFINITY }).slot;
  }

  #sign(signer: Signer<AnyContext>, { message, ...terms }: Post, period: string, slot: number): Attempt {
    const signature = signer.sign(message, { ...terms, scope: scopeOfSlot(this.policy.scopeOf(period), slot) });
    return { period, ticket: toText(ticketOf(this.device.protocol.wire, slot, signature)) };
  }
}
