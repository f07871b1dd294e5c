// What members and collectors agree on in advance. A member never takes a scope from the server, which could link
// messages by handing out the same one twice.

/** Meters sign under xsgs, which an authority can open. Reports are under ecdaa, with a quota. */
export type Story = 'meters' | 'reports';

export const DAY_MS = 24 * 60 * 60 * 1000;

export const dayAt = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const scopeOf = (story: Story, day: string): string => `${story}/${day}`;

/** What a member sends. In the reports' story, `signature` is a ticket. */
export interface Envelope {
  day: string;
  message: string;
  signature: string;
}

/** What the collector keeps. It is the argument of `open` and of `revoke` as it is. */
export interface Filed {
  scope: string;
  message: string;
  signature: string;
}
