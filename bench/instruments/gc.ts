// What all engines' collector traces come to.
import type { Collected, GcWindow } from '../suite/jobs.js';
import { type Costs, missing } from '../suite/report.js';
import { sum } from '../suite/statistics.js';

const LEAST_COLLECTIONS = 5;

/** Allocation from what each collection found. What lies in the heap at either end is missed, so it takes several. */
export const bytesFrom = (perCollection: number[]): number | string =>
  perCollection.length < LEAST_COLLECTIONS
    ? `too few collections to show it: ${perCollection.length} of ${LEAST_COLLECTIONS}`
    : sum(perCollection);

type GcCosts = Omit<Costs, 'joules'>;

export function untraced(reason: string): GcCosts {
  const figure = missing(reason);
  return { collections: figure, pauseUs: figure, pauseShare: figure, bytes: figure };
}

export function gcCosts(collected: Collected | string, { units, from, to }: GcWindow): GcCosts {
  if (typeof collected === 'string') return untraced(collected);
  const { pausesMs, bytes } = collected;
  return {
    collections: { value: pausesMs.length / units },
    pauseUs: { value: (1000 * sum(pausesMs)) / units },
    pauseShare: to > from ? { value: sum(pausesMs) / (to - from) } : missing('the window was too short'),
    bytes: typeof bytes === 'string' ? missing(bytes) : { value: bytes / units },
  };
}
