// Runs the kernel and timing tests, and opens the frozen samples, on the wide-arithmetic build. Bun has that feature without a flag.
import { spawnSync } from 'node:child_process';

const tests = [
  'test/math/curves',
  'test/math/rsa/arithmetic',
  'test/math/rsa/primes',
  'test/timing/curves',
  'test/timing/rsa',
  'test/timing/signing',
  'test/timing/voprf',
  'test/schemes/group/frozen.test.ts',
];
const { status } = spawnSync(
  'npx',
  ['--yes', 'bun@1.5.0', 'test', '--timeout', '120000', '--only-failures', ...tests],
  {
    stdio: 'inherit',
    env: { ...process.env, VEILSIG_WIDE: '1' },
    shell: process.platform === 'win32',
  },
);
process.exit(status ?? 1);
