// Figures as people read them.
import { idOf } from '../suite/plan.js';
import { type CaseResult, type ContenderResult, type GoalResult, labelOf, type Run } from '../suite/report.js';

/** Three significant digits, and no exponent. */
export const digits = (value: number): string => (Math.abs(value) >= 999.5 ? value.toFixed(0) : value.toPrecision(3));

export function duration(us: number): string {
  if (us < 0.9995) return `${digits(us * 1e3)} ns`;
  if (us < 999.5) return `${digits(us)} µs`;
  return us < 999_500 ? `${digits(us / 1e3)} ms` : `${digits(us / 1e6)} s`;
}

export function goalText({ ours, peer, atLeast, ratio, met }: GoalResult): string {
  const verdict = met === null ? 'not judged here' : met ? 'met' : 'MISSED';
  return `${peer} / ${ours} = ${digits(ratio ?? Number.NaN)}, goal ${Number(digits(atLeast))}: ${verdict}`;
}

export const coldText = ({ loadMs, runsMs }: NonNullable<ContenderResult['cold']>): string =>
  `load ${duration(1000 * loadMs)}, ${[1, 2, 10, 100].map((n) => `#${n} ${duration(1000 * runsMs[n - 1])}`).join(', ')}`;

const row = (name: string, cells: string[]): string =>
  name.padEnd(34) + cells.map((cell) => cell.padStart(10)).join('');

export function heading(run: Run): string {
  const { js, wasm, timerStepMs } = run.environment ?? {};
  const tier = (optimized?: boolean): string => (optimized ? 'optimized' : 'not optimized');
  return [
    `\n== ${labelOf(run)}: ${run.engine} on ${run.device}`,
    `JavaScript ${tier(js?.optimized)}, wasm ${wasm ? tier(wasm.optimized) : 'absent'}, timer step ${duration(1000 * (timerStepMs ?? 0))}`,
    row('', ['fastest', 'ratio', 'median', 'p99', 'mean', 'sd']),
  ].join('\n');
}

export function caseText(result: CaseResult): string {
  const lines = result.contenders.flatMap(({ name, time, ratio, cold }) => [
    row(`  ${name}`, [
      duration(time.min),
      `${digits(ratio)}×`,
      ...[time.median, time.p99, time.mean, time.sd].map(duration),
    ]),
    ...(cold ? [`    ${coldText(cold)}`] : []),
  ]);
  lines.push(...result.goals.filter(({ ratio }) => ratio !== null).map((goal) => `  ${goalText(goal)}`));
  if (result.error) lines.push(`  FAILED: ${result.error}`);
  return [idOf(result), ...(lines.length ? lines : ['  nothing to run on these backends'])].join('\n');
}

/** What failed and which goals were missed. */
export function summary(run: Run): string {
  const judged = run.cases.flatMap((result) => result.goals.filter(({ met }) => met !== null));
  const goals = judged.length ? `, ${judged.filter(({ met }) => met).length} of ${judged.length} goals met` : '';
  return [
    `${labelOf(run)}: ${run.cases.length} cases${goals}`,
    ...run.cases.flatMap((result) => [
      ...result.goals.filter(({ met }) => met === false).map((goal) => `  ${idOf(result)}: ${goalText(goal)}`),
      ...(result.error ? [`  ${idOf(result)} FAILED: ${result.error}`] : []),
    ]),
    ...(run.error ? [`  FAILED: ${run.error}`] : []),
  ].join('\n');
}
