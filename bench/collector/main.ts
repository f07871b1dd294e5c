// Loads demo/collector on loopback. It fails if a promise is broken or a goal is missed.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { crash } from './crash.js';
import { memory } from './memory.js';
import { once } from './once.js';
import { rate } from './rate.js';
import { revocation } from './revocation.js';
import { onSite, type Site, type StoreKind } from './site.js';
import { size } from './size.js';

const USAGE = `npm run bench:collector -- [once] [crash] [rate] [memory] [size] [revocation] [options]
With no part named, all run.
  --store KIND      memory, redis or postgres. By default each part runs on every store that suits it
  --file PATH       a header line, then one distinct reading a line (../shared/data/meter-readings.csv)
  --readings N      how many of them to use (2880)
  --members N       100
  --requests N      of the memory part (100000)`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    store: { type: 'string' },
    file: { type: 'string', default: '../shared/data/meter-readings.csv' },
    readings: { type: 'string', default: '2880' },
    members: { type: 'string', default: '100' },
    requests: { type: 'string', default: '100000' },
    help: { type: 'boolean' },
  },
});

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function whole(name: 'readings' | 'members' | 'requests', least: number): number {
  const value = Number(values[name]);
  return Number.isInteger(value) && value >= least && value <= 1e6
    ? value
    : refuse(`--${name} must be ${least} to 1000000`);
}

const loadOf = () => ({
  members: whole('members', 1),
  requests: whole('requests', 100),
  readings: readFileSync(values.file, 'utf8')
    .trimEnd()
    .split(/\r?\n/)
    .slice(1, 1 + whole('readings', 48)),
});

const DURABLE: StoreKind[] = ['redis', 'postgres'];
const PARTS: Record<string, [(site: Site, load: ReturnType<typeof loadOf>) => Promise<string>, StoreKind[]]> = {
  once: [once, DURABLE],
  crash: [crash, DURABLE],
  rate: [rate, ['memory', ...DURABLE]],
  memory: [memory, ['memory']],
  size: [size, DURABLE],
  revocation: [revocation, ['memory']],
};

if (values.help) {
  console.log(USAGE);
  process.exit();
}
const runs = (positionals.length > 0 ? positionals : Object.keys(PARTS)).flatMap((name) => {
  const [part, kinds] = Object.hasOwn(PARTS, name) ? PARTS[name] : refuse(`There is no part "${name}"`);
  return kinds.filter((kind) => (values.store ?? kind) === kind).map((kind) => ({ name, part, kind }));
});
if (runs.length === 0) refuse(`None of these parts runs on "${values.store}"`);

const load = loadOf();
for (const { name, part, kind } of runs) {
  const began = Date.now();
  const found = await onSite(kind, (site) => part(site, load));
  console.log(`${name} on ${kind} (${Math.round((Date.now() - began) / 1000)} s)\n${found.replace(/^/gm, '  ')}`);
}
