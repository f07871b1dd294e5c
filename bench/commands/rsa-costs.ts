// What the timed cases of the RSA-group schemes leave out: `npm run bench:rsa [-- SETUPS]`. It prints a signer's tables
// and garbage, and the spread of `issue` and `setup`, whose searches for primes take a random time.
import { cstt06 } from '../../src/entries/cstt06.js';
import { memoryStore } from '../../src/entries/index.js';
import type { Arithmetic, FixedBase } from '../../src/math/rsa/arithmetic.js';
import { loadArithmetic } from '../../src/math/rsa/load.js';
import { equationsOf, LEVELS, populate, RSA_NAMES, schemeOf } from '../cases/rsa-groups.js';
import { argumentsOf, command, wholeOf } from '../cli/usage.js';
import { allocatedBy } from '../instruments/allocation.js';

const USAGE = `Usage: npm run bench:rsa -- [SETUPS]
Prints the tables, garbage and times of \`issue\` of each RSA-group scheme, and times SETUPS setups (default: 10).`;
const ISSUES = 30;
const CONTEXT = { scope: 'poll' };

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const [least, median, most] = [0, times.length >> 1, times.length - 1].map((at) => sorted[at].toFixed(0));
  return `${least} to ${most} ms, median ${median}, of ${times.length}`;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The same arithmetic, with each fixed base that it makes added to `bases`. */
const collecting = (Z: Arithmetic, bases: FixedBase[]): Arithmetic => ({
  ...Z,
  modulus(n) {
    const N = Z.modulus(n);
    const fixed = N.fixed.bind(N);
    N.fixed = (...given) => bases[bases.push(fixed(...given)) - 1];
    return N;
  },
});

const KiB = (bytes: number): string => `${(bytes / 1024).toFixed(0)} KiB`;

async function printSchemes(bits: 2048 | 3072): Promise<void> {
  const Z = await loadArithmetic({ backend: 'wasm' });
  for (const name of RSA_NAMES) {
    const on = async (arithmetic: Arithmetic) => schemeOf(await equationsOf(name, LEVELS[name][bits], arithmetic));
    const scheme = await on(Z);
    const { groupKey, issuer, memberKey } = await populate(scheme, bits);
    const issues: number[] = [];
    for (let i = 0; i < ISSUES; i++) {
      const { request } = await scheme.requestJoin(groupKey, await issuer.invite(`member ${i}`));
      issues.push(await timed(() => issuer.issue(request)));
    }
    const bases: FixedBase[] = [];
    const signer = (await on(collecting(Z, bases))).signer(memberKey);
    const fallback = (await on(await loadArithmetic({ backend: 'js' }))).signer(memberKey);
    const garbage = [
      `${KiB(allocatedBy(() => signer.sign('4.216 kW', CONTEXT), 100))} on wasm`,
      `${KiB(allocatedBy(() => fallback.sign('4.216 kW', CONTEXT), 5))} on js`,
    ].join(', ');
    const tables = bases.reduce((sum, base) => sum + base.tableBytes, 0);
    console.log(`${name} ${bits}: tables ${KiB(tables)}; heap per signature ${garbage}; issue ${spread(issues)}`);
  }
}

async function printSetups(bits: 2048 | 3072, count: number): Promise<void> {
  const scheme = await cstt06({ bits, backend: 'wasm' });
  let [last, longestGap] = [performance.now(), 0];
  const ticker = setInterval(() => {
    longestGap = Math.max(longestGap, performance.now() - last);
    last = performance.now();
  }, 1);
  const setups: number[] = [];
  for (let i = 0; i < count; i++) setups.push(await timed(() => scheme.setup({ store: memoryStore() })));
  clearInterval(ticker);
  console.log(`setup ${bits}: ${spread(setups)}; the event loop waited at most ${longestGap.toFixed(0)} ms`);
}

await command(async () => {
  const setups = wholeOf('SETUPS', argumentsOf(USAGE, 1).positionals[0], 1, 1000) ?? 10;
  for (const bits of [2048, 3072] as const) {
    await printSchemes(bits);
    await printSetups(bits, setups);
  }
});
