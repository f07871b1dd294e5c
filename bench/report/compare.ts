// Two reports may come from different machines, so only ratios within a run are compared.
import { backendOf, idOf } from '../suite/plan.js';
import { type CaseResult, labelOf, type Report, type Run } from '../suite/report.js';
import type { Statistics } from '../suite/statistics.js';
import { digits } from './text.js';

export interface Change {
  where: string;
  contender: string;
  reference: string;
  /** The contender's time over the reference's. */
  before: number;
  after: number;
  /** The change that noise could explain, as a fraction. */
  allowed: number;
  verdict: 'slower' | 'faster' | 'same';
}

export interface Comparison {
  changes: Change[];
  failures: string[];
  /** What the old report has and the new one lacks. */
  absent: string[];
}

type Times = Pick<Statistics, 'min' | 'p25'>;
type Entry = [Run, CaseResult];

/** The probe's loop is not interleaved with the case, and does other work, so it is trusted less. */
const PROBE_NOISE = 0.1;

const entriesOf = ({ runs }: Report): Map<string, Entry> =>
  new Map(
    runs.flatMap((run) => run.cases.map((result) => [`${labelOf(run)}: ${idOf(result)}`, [run, result]] as const)),
  );

const timeOf = ([, result]: Entry, name: string): Times | undefined =>
  result.contenders.find((contender) => contender.name === name && !contender.cold)?.time;

/** A fastest batch far below the others is one that a second run may not see again. */
const noiseOf = ({ min, p25 }: Times): number => p25 / min - 1;

function probeTime([{ environment }]: Entry): Times {
  const min = (environment?.js.stepNs ?? Number.NaN) / 1000;
  return { min, p25: min * (1 + PROBE_NOISE) };
}

/** The steadiest peer in both runs. Our other backend will not do, since it shares the schemes' code. */
function referenceOf(entries: Entry[]): { name: string; times: Times[] } {
  const peers = entries[0][1].contenders
    .filter(({ name }) => !backendOf(name))
    .map(({ name }) => ({ name, times: entries.flatMap((entry) => timeOf(entry, name) ?? []) }))
    .filter(({ times }) => times.length === entries.length)
    .sort((a, b) => Math.hypot(...a.times.map(noiseOf)) - Math.hypot(...b.times.map(noiseOf)));
  return peers[0] ?? { name: 'the probe loop', times: entries.map(probeTime) };
}

function changesOf(where: string, entries: Entry[], tolerance: number): Change[] {
  const reference = referenceOf(entries);
  return entries[0][1].contenders.flatMap(({ name }) => {
    const ours = entries.flatMap((entry) => timeOf(entry, name) ?? []);
    if (!backendOf(name) || ours.length < 2) return [];
    const ratios = (key: keyof Times): number[] => ours.map((times, i) => times[key] / reference.times[i][key]);
    const allowed = tolerance + Math.hypot(...[...ours, ...reference.times].map(noiseOf));
    // A real change moves the fastest batch and the lower quartile alike.
    const moves = [ratios('min'), ratios('p25')].map(([before, after]) => after / before);
    const beyond = (factors: number[]): boolean => factors.every((factor) => factor > 1 + allowed);
    const verdict = beyond(moves) ? 'slower' : beyond(moves.map((move) => 1 / move)) ? 'faster' : 'same';
    const [before, after] = ratios('min');
    return { where, contender: name, reference: reference.name, before, after, allowed, verdict };
  });
}

export function compare(before: Report, after: Report, tolerance: number): Comparison {
  const now = entriesOf(after);
  const failures = after.runs.flatMap((run) => (run.error ? `${labelOf(run)}: ${run.error}` : []));
  const comparison: Comparison = { changes: [], failures, absent: [] };
  for (const [where, old] of entriesOf(before)) {
    const current = now.get(where);
    if (!current) comparison.absent.push(where);
    else if (current[1].error && !old[1].error) failures.push(`${where}: ${current[1].error}`);
    else comparison.changes.push(...changesOf(where, [old, current], tolerance));
  }
  return comparison;
}

const escaped = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~]/g, '\\$&');
const percent = (fraction: number): string => `${(100 * fraction).toFixed(0)}%`;

const table = (changes: Change[]): string =>
  [
    '| Case | Contender | Time over that of | Old | New | Change | Allowed | |',
    '|---|---|---|--:|--:|--:|--:|---|',
    ...changes.map(({ where, contender, reference, before, after, allowed, verdict }) => {
      const change = `${after > before ? '+' : ''}${percent(after / before - 1)}`;
      const figures = [digits(before), digits(after), change, `±${percent(allowed)}`, verdict];
      return `| ${[...[where, contender, reference].map(escaped), ...figures].join(' | ')} |`;
    }),
  ].join('\n');

const folded = (title: string, body: string): string => `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
const list = (items: string[]): string => items.map((item) => `- ${escaped(item)}`).join('\n');

export function markdown({ changes, failures, absent }: Comparison): string {
  const [slower, faster, same] = ['slower', 'faster', 'same'].map((kind) =>
    changes.filter(({ verdict }) => verdict === kind),
  );
  return [
    `## Benchmarks: ${slower.length} slower, ${faster.length} faster, ${same.length} within noise, ${failures.length} failed`,
    list(failures),
    slower.length + faster.length > 0 && table([...slower, ...faster]),
    same.length > 0 && folded('Within noise', table(same)),
    absent.length > 0 && folded(`${absent.length} cases are not in the new report`, list(absent)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
