// Timing: batches sized to the timer, contenders in turns, results checked.
import type { Contender } from './case.js';

export interface Budget {
  /** Time for each contender to reach its top tier. */
  warmUpMs: number;
  /** Time for each contender's measured batches. */
  measureMs: number;
  /** The least length of a batch. */
  batchMs: number;
}

const LEAST_BATCHES = 3;

/** Runs one batch and returns its length in milliseconds. */
async function batch(contender: Contender, count: number): Promise<number> {
  await contender.before?.(count);
  let result: unknown;
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    result = contender.run();
    if (result instanceof Promise) result = await result;
  }
  const elapsed = performance.now() - start;
  if (!(await contender.check(result))) throw new Error(`${contender.name} gave a wrong result`);
  return elapsed;
}

/** Warms a contender up and returns the number of runs that fill a batch, and that batch's length. */
async function calibrate(contender: Contender, budget: Budget): Promise<{ count: number; elapsed: number }> {
  const start = performance.now();
  for (let count = 1; ; ) {
    const elapsed = await batch(contender, count);
    if (elapsed < budget.batchMs) count = Math.ceil(count * Math.min(4, (1.2 * budget.batchMs) / (elapsed || 1e-3)));
    else if (performance.now() - start >= budget.warmUpMs) return { count, elapsed };
  }
}

/** For each contender, the microseconds per unit of each of its batches. */
export async function measure(contenders: readonly Contender[], budget: Budget): Promise<number[][]> {
  const plans = [];
  for (const contender of contenders) {
    const { count, elapsed } = await calibrate(contender, budget);
    const batches = Math.max(LEAST_BATCHES, Math.round(budget.measureMs / elapsed));
    plans.push({ contender, count, batches, samples: [] as number[] });
  }
  // Each contender's batches are spread evenly over the rounds, so that all meet the same disturbances.
  const rounds = Math.max(...plans.map(({ batches }) => batches));
  for (let round = 0; round < rounds; round++) {
    for (const { contender, count, batches, samples } of plans) {
      if (samples.length * rounds > round * batches) continue;
      samples.push((1000 * (await batch(contender, count))) / (count * (contender.units ?? 1)));
    }
  }
  return plans.map(({ samples }) => samples);
}
