import { parseArgs } from 'node:util';
import { CASES } from './cases/index.js';
import type { Backend } from './suite/case.js';
import { measure } from './suite/measure.js';

const { values } = parseArgs({ options: { filter: { type: 'string' }, backend: { type: 'string' } } });
const backends = (values.backend?.split(',') ?? ['wasm', 'js']) as Backend[];
for (const { name, suite, prepare } of CASES) {
  if (!new RegExp(values.filter ?? '').test(`${name} ${suite}`)) continue;
  const contenders = await prepare(backends);
  const fastest = (await measure(contenders, { warmUpMs: 200, measureMs: 400, batchMs: 4 })).map((s) => Math.min(...s));
  for (const [i, time] of fastest.entries()) {
    console.log(`${name} ${suite} ${contenders[i].name}: ${time.toFixed(2)} µs, ${(time / fastest[0]).toFixed(2)}×`);
  }
}
