/** Microseconds per operation, over the batches of one contender. */
export interface Statistics {
  /** The fastest batch. Disturbances only ever add time, so ratios use this. */
  min: number;
  /** The third fastest, which shows how repeatable the fastest is. */
  third: number;
  p25: number;
  median: number;
  p75: number;
  p99: number;
  mean: number;
  /** The sample standard deviation. */
  sd: number;
  batches: number;
  runsPerBatch: number;
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Interpolates between the two nearest ranks. */
export function quantile(values: readonly number[], q: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  const rank = q * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below + (above - below) * (rank % 1);
}

export const medianOf = (values: readonly number[]): number => quantile(values, 0.5);

export function statisticsOf(samples: readonly number[], runsPerBatch: number): Statistics {
  const batches = samples.length;
  const mean = sum(samples) / batches;
  const sd = Math.sqrt(sum(samples.map((sample) => (sample - mean) ** 2)) / Math.max(1, batches - 1));
  const [min, p25, median, p75, p99] = [0, 0.25, 0.5, 0.75, 0.99].map((q) => quantile(samples, q));
  const third = samples.toSorted((a, b) => a - b)[Math.min(2, batches - 1)];
  return { min, third, p25, median, p75, p99, mean, sd, batches, runsPerBatch };
}
