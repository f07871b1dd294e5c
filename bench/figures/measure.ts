// `npm run bench:figures`: measures all that the manual quotes, into one report.
import { existsSync, mkdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { argumentsOf, command, numberOf, UsageError, userPath } from '../cli/usage.js';
import { messageOf } from '../suite/errors.js';
import { reportOf } from '../suite/report.js';
import { sum } from '../suite/statistics.js';
import { thisMachine } from '../targets/target.js';
import { partsAt } from './parts.js';
import { doubtsOf, type FiguresReport, isBusy, REPORT, readFigures, type Values, writeFigures } from './report.js';
import { take } from './step.js';

const NAMES = Object.keys(partsAt(1));
const USAGE = `Usage: npm run bench:figures -- [PART...] [options]
Measures the named parts, or all, and saves after each. Then \`npm run figures\` rewrites the tables.
Parts: ${NAMES.join(', ')}
  --effort N       N times the usual time (default: 1). Under 1, the figures are marked as provisional
  --out FILE       the report to update (default: bench/figures/measured/report.json)
  --checkout DIR   measure the code in DIR, for bench:compare. It needs --out
  --base DIR       a built checkout of version 0.1.0. Without it, catch-up is left out
Exit status: 1 if a part failed or met a busy machine, 2 for a mistake in the options.`;

/** A browser or a server that was just closed may take some seconds to go. */
const SETTLING_SECONDS = 4;

/** How many cores are busy while this program rests. */
async function otherLoad(): Promise<number> {
  const busyMs = (): number => sum(cpus().map(({ times }) => times.user + times.nice + times.sys));
  for (let second = 1; ; second++) {
    const before = busyMs();
    await setTimeout(1000);
    const load = (busyMs() - before) / 1000;
    if (!isBusy(load) || second === SETTLING_SECONDS) return load;
  }
}

await command(async () => {
  const { values: options, positionals } = argumentsOf(USAGE, NAMES.length, ['effort', 'out', 'checkout', 'base']);
  const unknown = positionals.find((name) => !NAMES.includes(name));
  if (unknown !== undefined) throw new UsageError(`the parts are ${NAMES.join(', ')}, not "${unknown}"`);
  if (options.checkout && !options.out) throw new UsageError("--checkout needs --out, to spare the manual's report");
  const checkout = userPath(options.checkout ?? fileURLToPath(new URL('../..', import.meta.url)));
  if (!existsSync(join(checkout, 'package.json'))) throw new UsageError(`${checkout} has no package.json`);
  const base = options.base && userPath(options.base);
  if (!base && positionals.includes('catch-up')) throw new UsageError('the part catch-up needs --base');
  const effort = numberOf('effort', options.effort, 0.01, 4) ?? 1;
  const out = userPath(options.out ?? REPORT);
  const saved = (): FiguresReport => (existsSync(out) ? readFigures(out) : { ...reportOf([]), runs: [], parts: {} });
  saved(); // refuses another kind of file before any work
  mkdirSync(dirname(out), { recursive: true });

  const [outcomes, again]: string[][] = [[], []];
  let before = await otherLoad();
  for (const name of positionals.length ? positionals : NAMES.filter((one) => base || one !== 'catch-up')) {
    console.log(`\n#### ${name}${isBusy(before) ? `: other programs keep ${before.toFixed(1)} cores busy` : ''}`);
    const [began, values]: [Date, Values] = [new Date(), {}];
    try {
      const runs = partsAt(effort, base)[name].flatMap((step) => take(step, checkout, values));
      const seconds = Math.round((Date.now() - began.getTime()) / 1000);
      const after = await otherLoad();
      const where = { date: began.toISOString(), machine: thisMachine(), node: process.versions.node };
      const part = { ...where, effort, seconds, otherLoad: Math.max(before, after), values };
      before = after;
      const report = saved();
      report.runs = [...report.runs.filter((run) => run.part !== name), ...runs.map((run) => ({ ...run, part: name }))];
      report.parts[name] = part;
      writeFigures(out, report);
      outcomes.push([`${name}: ${seconds} s`, ...doubtsOf(part)].join(', '));
      if (isBusy(part.otherLoad)) again.push(name);
    } catch (error) {
      outcomes.push(`${name}: FAILED, and its earlier figures are kept: ${messageOf(error)}`);
      console.error(outcomes.at(-1));
      again.push(name);
    }
  }
  console.log(`\n${outcomes.join('\n')}`);
  if (again.length) console.log(`\nMeasure these parts again, on an idle machine: ${again.join(' ')}`);
  return again.length ? 1 : 0;
});
