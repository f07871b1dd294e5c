// A long run of the fuzzer: npm run fuzz -- [--minutes 60] [--seed TEXT] [--only REGEX]
// A finding names its case, SEED/ROUND/TARGET, which `--case` runs again.
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { createFuzzer } from './fuzzer.js';

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { minutes: text, seed: text, only: text, case: text } });
const { minutes = '60', seed = crypto.randomUUID().slice(0, 8), only = '' } = values;
if (!(Number(minutes) > 0)) throw new Error(`--minutes takes a positive number, not "${minutes}"`);
const end = Date.now() + 60_000 * Number(minutes);
const { targets, run } = await createFuzzer();

if (values.case) {
  const cut = values.case.lastIndexOf('/');
  const { outcome, finding } = await run(Number(values.case.slice(cut + 1)), values.case.slice(0, cut));
  console.log(finding ?? outcome);
  process.exit(finding ? 1 : 0);
}

// A case that hangs blocks this thread, so another watches. It counts processor time, which a busy machine does not inflate.
const current = new Int32Array(new SharedArrayBuffer(8));
const watch = `
  const { current, seed } = require('node:worker_threads').workerData;
  let last, since;
  setInterval(() => {
    const [now, time] = [current.join('/'), process.cpuUsage().user];
    if (now !== last) [last, since] = [now, time];
    if (time - since < 60e6) return;
    require('node:fs').writeSync(1, 'FINDING case ' + seed + '/' + now + ' hangs\\n');
    process.kill(process.pid);
  }, 1000);`;
new Worker(watch, { eval: true, execArgv: [], workerData: { current, seed } }).unref();

const chosen = [...targets.keys()].filter((index) => new RegExp(only).test(targets[index].name));
if (chosen.length === 0) throw new Error(`no target matches ${only}`);
const cpu = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const [spent, rounds, outcomes] = [targets.map(() => 0), targets.map(() => 0), {}];
let [executions, findings, reported] = [0, 0, Date.now()];

function report(label) {
  const counts = `${executions} executions, ${findings} findings, ${cpu().toFixed(0)} s of CPU`;
  console.log(`${new Date().toISOString()} ${label} seed ${seed}: ${counts} ${JSON.stringify(outcomes)}`);
  reported = Date.now();
}

report(`starting on ${chosen.length} targets,`);
while (Date.now() < end) {
  // Every target gets the same time. The records of one store are many, and each gets less.
  const index = chosen.reduce((best, next) => (spent[next] < spent[best] ? next : best));
  current.set([rounds[index], index]);
  const before = cpu();
  const { outcome, finding } = await run(index, `${seed}/${rounds[index]++}`);
  spent[index] += (cpu() - before) * (/ record \d/.test(targets[index].name) ? 4 : 1);
  executions++;
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  if (finding && findings++ < 200) console.log(`FINDING ${finding}`);
  if (Date.now() - reported > 60_000) report('running,');
}
report('finished,');
process.exit(findings ? 1 : 0);
