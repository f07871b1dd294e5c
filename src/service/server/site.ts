// The group as a server sees it: the newest key in the store, and signatures checked against that.
import { decodeHeader } from '../../formats/header.js';
import { loadPairingSetting, type PairingOptions } from '../../proofs/load-pairing.js';
import type { Signed, Tags } from '../../protocols/group/api.js';
import { type Current, type PastStep, readGroupKey, writeGroupKey } from '../../protocols/group/formats.js';
import { type AnyContext, bookkeeping, GroupProtocol } from '../../protocols/group/protocol.js';
import { checkerOf, localOf } from '../../protocols/group/roles/verifier.js';
import type { AnyScheme } from '../../protocols/group/scheme.js';
import { ours } from '../../protocols/http/server.js';
import type { Group } from '../../schemes/group/membership/group.js';
import { openingParts } from '../../schemes/group/membership/oversight.js';
import { membershipScheme } from '../../schemes/group/membership/scheme.js';
import { withSigning } from '../../schemes/group/membership/signing.js';
import type { Store } from '../../stores/store.js';
import type { HandlerOptions } from '../api.js';

/** A second batch keeps the workers busy while the first one's answers go out. */
const BATCHES_AT_ONCE = 2;
/** For each worker. A batch of all that wait would leave none to verify meanwhile. */
const MOST_FOR_EACH = 64;

type Item = Signed & AnyContext;
type Waiting = { item: Item; resolve(tags: Tags<AnyContext>): void; reject(error: unknown): void };

export type Site = Awaited<ReturnType<typeof openSite>>;

export async function openSite(
  groupKey: Uint8Array,
  store: Store,
  { pool, ...engine }: Pick<HandlerOptions, 'pool' | 'backend' | 'modules'>,
) {
  const curve = decodeHeader(groupKey).suite as PairingOptions['curve'];
  const setting = withSigning(await loadPairingSetting('membership', { ...engine, curve }));
  const protocol = new GroupProtocol({
    ...membershipScheme(setting),
    ...openingParts(setting),
  } as unknown as AnyScheme);
  const first = readGroupKey(setting.wire, groupKey);
  const local = localOf(protocol, first.view.gpk, {});
  const checkerFor = (key: Current) => ({
    ...checkerOf(protocol, key, local),
    bare: writeGroupKey(setting.wire, key, []),
  });
  const following = await (await bookkeeping()).follow(protocol, store, first, checkerFor);
  const newest = () => ours(following);

  // A lone signature goes to the pool at once, and those that arrive meanwhile form the next batch. Each batch reads the
  // log, so a revocation binds every server from the moment that it is written.
  const waiting: Waiting[] = [];
  let running = 0;
  async function drain(workers: NonNullable<typeof pool>): Promise<void> {
    running++;
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MOST_FOR_EACH * (workers.size ?? 1));
      try {
        const { bare } = (await newest()).checker;
        const verdicts = await ours(() =>
          workers.checkMany(
            bare,
            batch.map(({ item }) => item),
          ),
        );
        for (const [i, verdict] of verdicts.entries())
          verdict.ok ? batch[i].resolve(verdict) : batch[i].reject(verdict.error);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    running--;
  }

  const origin = protocol.origin(first.view.gpk) as Group;
  return {
    setting,
    protocol,
    origin,
    gpk: first.view.gpk,

    /** The newest key, with this generation's records after a revision. Its cost is that of those records. */
    async since(revision: number): Promise<{ current: Current; steps: PastStep[] }> {
      const { current, steps } = await newest();
      const { epoch, state } = current.view;
      const earliest = Math.max(0, steps.length - (epoch - protocol.generation(state).firstEpoch + 1));
      let at = steps.length;
      while (at > earliest && steps[at - 1].revision > revision) at--;
      return { current, steps: steps.slice(at) };
    },

    async check(item: Item): Promise<Tags<AnyContext>> {
      // Here, a bad context fails alone and not with its batch.
      const binding = protocol.bindingOf(origin, pool ? '' : item.message, item);
      if (!pool) return (await newest()).checker.check(item.signature, binding);
      return new Promise((resolve, reject) => {
        waiting.push({ item, resolve, reject });
        if (running < BATCHES_AT_ONCE) drain(pool);
      });
    },
  };
}
