// `npm run test:platforms` tries the packed tarball in real apps. With `-- light` it leaves out the tools that are not
// among the checkout's dependencies.
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/installed/*.check.ts'],
    globalSetup: 'test/installed/install.ts',
    testTimeout: 300_000,
    hookTimeout: 900_000,
    fileParallelism: false,
  },
});
