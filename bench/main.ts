import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CASES } from './cases/index.js';
import { drive } from './cli/drive.js';
import { caseText, heading, summary } from './report/text.js';
import type { Backend } from './suite/case.js';
import { idOf, infoOf, type Plan, select } from './suite/plan.js';
import { type Run, reportOf } from './suite/report.js';
import type { Progress } from './suite/run.js';
import { chromium, firefox } from './targets/browsers.js';
import type { Jit } from './targets/jit.js';
import { node } from './targets/node.js';
import { Site } from './targets/site.js';
import { webkit } from './targets/webkit.js';

const HELP = `Usage: npm run bench -- [options]

  --target LIST    node (default), chromium, firefox, webkit
  --filter REGEX   cases whose "name suite" matches
  --backend LIST   wasm, js (default: both)
  --jit LIST       all (default), baseline, none
  --goals          only the cases and contenders that goals name
  --quick          short batches; without --filter, the headline cases
  --effort N       N times the usual time for each contender
  --out DIR        write report.json there
  --list           print the chosen cases and stop`;

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
const { values } = parseArgs({
  options: {
    target: text,
    filter: text,
    backend: text,
    jit: text,
    effort: text,
    out: text,
    goals: flag,
    quick: flag,
    list: flag,
    help: flag,
  },
});
const plan: Plan = {
  filter: values.filter,
  backends: values.backend?.split(',') as Backend[],
  quick: values.quick,
  goalsOnly: values.goals,
  effort: Number(values.effort ?? 1),
};

function onProgress(run: Run, progress: Progress): void {
  if (progress.type === 'started') console.log(heading(run));
  if (progress.type === 'result') console.log(caseText(progress.result));
}

if (values.help) console.log(HELP);
else if (values.list) console.log(select(CASES.map(infoOf), plan, true).map(idOf).join('\n'));
else {
  const [site, stop, runs] = [new Site(), new AbortController(), [] as Run[]];
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort(new Error('interrupted')));
  for (const name of (values.target ?? 'node').split(',')) {
    const target = [node, chromium, firefox, webkit].find((candidate) => candidate.name === name);
    if (!target) throw new Error(`unknown target ${name}`);
    for (const jit of (values.jit ?? 'all').split(',') as Jit[]) {
      runs.push(await drive(target, jit, { plan, site, signal: stop.signal, onProgress }));
    }
  }
  await site.close();
  console.log(`\n${runs.map(summary).join('\n')}`);
  if (values.out) {
    mkdirSync(values.out, { recursive: true });
    writeFileSync(join(values.out, 'report.json'), JSON.stringify(reportOf(runs)));
  }
  process.exitCode = runs.some((run) => run.error || run.cases.some(({ error }) => error)) ? 1 : 0;
}
