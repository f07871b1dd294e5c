import { hdmr18 } from '../../src/entries/hdmr18.js';
import type { Bytes, GroupScheme, Issuer, Openable, Options, PairingOptions } from '../../src/entries/index.js';

/** What the demo may find in any group scheme. */
export type AnyScheme = GroupScheme<
  { groupKey: Bytes; issuerKey: Bytes; openerKey?: Bytes },
  Issuer & { refresh?(name: string): Promise<Bytes> }
> &
  Partial<Openable>;

export type FactoryOptions = Pick<Options, 'backend'> & Pick<PairingOptions, 'curve'> & { bits?: 3072 | 2048 };

export interface Offer {
  create(options: FactoryOptions): Promise<AnyScheme>;
  /** The option that picks its suite. */
  suite: 'curve' | 'bits';
  /** How it revokes by default. A scheme that nobody can open is shown with a leaked key, and so with `list`. */
  revokes: 'list' | 'update' | 'refresh';
}

/** The first is the default. */
export const SCHEMES: Record<string, Offer> = {
  hdmr18: { create: hdmr18, suite: 'curve', revokes: 'list' },
};
