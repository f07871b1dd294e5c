import { acjt } from '../../src/entries/acjt.js';
import { bbs04 } from '../../src/entries/bbs04.js';
import { bs04 } from '../../src/entries/bs04.js';
import { cg04 } from '../../src/entries/cg04.js';
import { cstt06 } from '../../src/entries/cstt06.js';
import { ecdaa } from '../../src/entries/ecdaa.js';
import { hdmr18 } from '../../src/entries/hdmr18.js';
import { hlccn } from '../../src/entries/hlccn.js';
import { imsty06 } from '../../src/entries/imsty06.js';
import type {
  Bytes,
  Encoded,
  GroupScheme,
  Issuer,
  Openable,
  Options,
  PairingOptions,
} from '../../src/entries/index.js';
import { ps16 } from '../../src/entries/ps16.js';
import { xsgs } from '../../src/entries/xsgs.js';

/** What the demo may find in any group scheme. */
export type AnyScheme = GroupScheme<
  { groupKey: Bytes; issuerKey: Bytes; openerKey?: Bytes },
  Issuer<{ names: string[] } | { leakedKey: Encoded }> & { refresh?(name: string): Promise<Bytes> }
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
  xsgs: { create: xsgs, suite: 'curve', revokes: 'update' },
  ecdaa: { create: ecdaa, suite: 'curve', revokes: 'list' },
  bbs04: { create: bbs04, suite: 'curve', revokes: 'update' },
  hlccn: { create: hlccn, suite: 'curve', revokes: 'update' },
  ps16: { create: ps16, suite: 'curve', revokes: 'refresh' },
  bs04: { create: bs04, suite: 'curve', revokes: 'list' },
  cg04: { create: cg04, suite: 'bits', revokes: 'update' },
  imsty06: { create: imsty06, suite: 'bits', revokes: 'update' },
  acjt: { create: acjt, suite: 'bits', revokes: 'refresh' },
  cstt06: { create: cstt06, suite: 'bits', revokes: 'list' },
};
