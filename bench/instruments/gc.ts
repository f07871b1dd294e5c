// What all engines' collector traces come to.
import type { Collected } from '../suite/jobs.js';
import { type Costs, type Figure, missing } from '../suite/report.js';
import { sum } from '../suite/statistics.js';

const LEAST_COLLECTIONS = 5;

/** Allocation from what each collection found. What lies in the heap at either end is missed, so it takes several. */
export const bytesFrom = (perCollection: number[]): number | string =>
  perCollection.length < LEAST_COLLECTIONS
    ? `too few collections to show it: ${perCollection.length} of ${LEAST_COLLECTIONS}`
    : sum(perCollection);

export function gcCosts(collected: Collected | string, units: number): Omit<Costs, 'joules'> {
  const per = (total: number | string): Figure =>
    typeof total === 'string' ? missing(total) : { value: total / units };
  if (typeof collected === 'string')
    return { collections: per(collected), pauseUs: per(collected), bytes: per(collected) };
  const { pausesMs, bytes } = collected;
  return { collections: per(pausesMs.length), pauseUs: per(1000 * sum(pausesMs)), bytes: per(bytes) };
}
