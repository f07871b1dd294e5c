// Catching up on 1,000 revocations, against the build of `xsgs` in another checkout, in Node and Chromium.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toText } from '../../src/entries/index.js';
import { onEachHost, ROOT } from '../built/host.js';
import { fixtureOf } from '../cases/pairing-schemes/fixture.js';
import { keyOfEpoch } from '../cases/pairing-schemes/scale.js';
import { revokeMadeUp, serviceOn } from '../cases/pairing-schemes/service.js';
import { argumentsOf, command, UsageError, userPath, wholeOf } from '../cli/usage.js';

const USAGE = `Usage: npm run bench:catch-up -- --base CHECKOUT [ROUNDS]
Times updateKey over 1,000 revocations in membership, in xsgs and in the checkout's xsgs, in turns, by the best of ROUNDS
rounds (default: 4). Run npm install in the checkout first, which builds it.`;
const MISSED = 1000;
/** A page reaches only what lies in this checkout. */
const FOLDER = '.cache/catch-up';

async function writeKeys(): Promise<void> {
  const [service, fixture] = [await serviceOn('wasm'), await fixtureOf('xsgs', 'bls12-381', 'wasm')];
  const keys = {
    membership: [service.memberKey, await revokeMadeUp(service, MISSED)].map(toText),
    xsgs: [await fixture.join('ada'), await keyOfEpoch(fixture, MISSED)].map(toText),
  };
  writeFileSync(join(ROOT, FOLDER, 'keys.js'), `export default ${JSON.stringify(keys)};`);
}

await command(async () => {
  const { values, positionals } = argumentsOf(USAGE, 1, ['base']);
  const rounds = wholeOf('ROUNDS', positionals[0], 1, 1000) ?? 4;
  if (values.base === undefined) throw new UsageError(USAGE);
  const built = join(userPath(values.base), 'dist');
  if (!existsSync(join(built, 'entries/xsgs.js')))
    throw new UsageError(`${values.base} is no built checkout of this project`);
  rmSync(join(ROOT, FOLDER), { recursive: true, force: true });
  cpSync(join(built, 'browser'), join(ROOT, FOLDER), { recursive: true });
  await writeKeys();

  await onEachHost(async ({ name, url, run }) => {
    const ours = url(name === 'Node' ? 'dist' : 'dist/browser');
    const base = name === 'Node' ? pathToFileURL(built).href : url(FOLDER);
    const sides = { membership: [ours, 'membership'], xsgs: [ours, 'xsgs'], base: [base, 'xsgs'] };
    const best = await run<Record<string, number>>(`const keys = (await import('${url(`${FOLDER}/keys.js`)}')).default;
    const best = {};
    for (let round = 0; round < ${rounds}; round++) {
      for (const [side, [folder, name]] of Object.entries(${JSON.stringify(sides)})) {
        const { fromText } = await import(folder + '/entries/index.js');
        const scheme = await (await import(folder + '/entries/' + name + '.js'))[name]({ backend: 'wasm' });
        const [memberKey, groupKey] = keys[name].map((key) => fromText(key));
        const start = performance.now();
        const updated = await scheme.updateKey(memberKey, groupKey);
        best[side] = Math.min(best[side] ?? Infinity, performance.now() - start);
        scheme.verifier(groupKey).check(scheme.signer(updated).sign('m'), 'm');
      }
    }
    return best;`);
    for (const scheme of ['membership', 'xsgs']) {
      const ratio = (best.base / best[scheme]).toFixed(2);
      console.log(
        `${name}, ${scheme}: ${best[scheme].toFixed(1)} ms, base ${best.base.toFixed(1)} ms, ${ratio} times as fast`,
      );
    }
  });
});
