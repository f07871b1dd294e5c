// The format of report.json, which docs/benchmarks.md describes.
import type { Plan } from './plan.js';
import type { Environment } from './probe.js';
import type { Statistics } from './statistics.js';

export const FORMAT = 'veilsig-bench';
export const VERSION = 1;

/** A measurement, or why there is none. */
export type Figure = { value: number } | { value: null; reason: string };

/** Each is per operation. */
export interface Costs {
  collections: Figure;
  pauseUs: Figure;
  /** The fraction of the time that went to those pauses. */
  pauseShare: Figure;
  bytes: Figure;
  joules: Figure;
}

export const COSTS = ['collections', 'pauseUs', 'pauseShare', 'bytes', 'joules'] as const;

export interface ContenderResult extends Costs {
  name: string;
  time: Statistics;
  /** Its fastest batch over that of the case's first contender. */
  ratio: number;
  /** For a cold start: the load, then each of the first runs. */
  cold?: { loadMs: number; runsMs: number[] };
}

export interface GoalResult {
  ours: string;
  peer: string;
  atLeast: number;
  /** `null` if one of the two did not run. */
  ratio: number | null;
  /** `null` also where the goal does not apply. */
  met: boolean | null;
}

export interface CaseResult {
  name: string;
  suite: string;
  contenders: ContenderResult[];
  goals: GoalResult[];
  /** A fixed loop that was timed in turns with the contenders. */
  yardstick?: Statistics;
  /** In a `check` pass, the contenders that gave the right result. */
  checked?: string[];
  error?: string;
}

/** One target in one JIT mode. */
export interface Run {
  target: string;
  /** With its version. */
  engine: string;
  device: string;
  /** An emulator, a simulator, or a desktop browser that poses as a phone. */
  emulated: boolean;
  jit: string;
  flags: string[];
  startedAt: string;
  plan: Plan;
  /** `null` if the target never started. */
  environment: Environment | null;
  cases: CaseResult[];
  /** Why it ended early. The cases before that are kept. */
  error?: string;
}

export interface Report {
  format: typeof FORMAT;
  version: typeof VERSION;
  runs: Run[];
}

export const reportOf = (runs: Run[]): Report => ({ format: FORMAT, version: VERSION, runs });

export const missing = (reason: string): Figure => ({ value: null, reason });

export const newRun = (target: string, plan: Plan, known?: Partial<Run>): Run => ({
  target,
  engine: 'unknown',
  device: 'unknown',
  emulated: false,
  jit: 'all',
  flags: [],
  startedAt: new Date().toISOString(),
  plan,
  environment: null,
  cases: [],
  ...known,
});

export const labelOf = ({ target, jit, emulated }: Run): string =>
  `${target}${emulated ? ' (emulation)' : ''}${jit === 'all' ? '' : `, JIT ${jit}`}`;

export const failed = (run: Run): boolean =>
  run.error !== undefined || run.cases.some(({ error }) => error !== undefined);
