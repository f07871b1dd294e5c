// Random waits, which keep what the server sees by name apart from what it must not attribute. They are in the store, so
// a reload or another tab waits too.
import { about, type Notes, randomName } from './notes.js';

/** Work that must wait for a random time. */
export class Postponed extends Error {
  constructor(readonly leftMs: number) {
    super('pause');
  }
}

export class Pauses {
  constructor(
    private readonly notes: Notes,
    readonly meanMs: number,
  ) {}

  /** Holds all messages for a while. */
  async begin(): Promise<void> {
    const ms = about(this.meanMs);
    if (ms > 0) await this.notes.add(`pause/${randomName()}`, { until: Date.now() + ms }, ms);
  }

  /** As `begin`, but not again before messages have had time to go, however often it is called. */
  async beginSeldom(): Promise<void> {
    if (this.meanMs === 0 || (await this.notes.get('paused'))) return;
    await this.begin();
    await this.notes.add('paused', {}, 3 * this.meanMs);
  }

  /** How much longer messages are held. */
  async leftMs(): Promise<number> {
    const pauses = await this.notes.list<{ until: number }>('pause/');
    return Math.max(0, ...pauses.map(([, { until }]) => this.#bounded(until)));
  }

  /** How much longer until the random time that was drawn when `what` was first asked about. */
  async untilDue(what: string): Promise<number> {
    if (this.meanMs === 0) return 0;
    return this.#bounded((await this.notes.settle(`due/${what}`, { until: Date.now() + about(this.meanMs) })).until);
  }

  async clear(what: string): Promise<void> {
    await this.notes.remove(`due/${what}`);
  }

  /** A time far ahead was drawn under a clock that has been put back since. */
  #bounded(until: number): number {
    const left = until - Date.now();
    return left > 2 * this.meanMs ? 0 : Math.max(0, left);
  }
}
