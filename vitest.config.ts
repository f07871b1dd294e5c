import { defineConfig } from 'vitest/config';

/** These drive browsers and servers, and probe JIT tiers by the clock, so a busy machine can fail one by chance. */
const DRIVEN = ['bench', 'collector', 'demo', 'platforms'].map((folder) => `test/${folder}/*.test.ts`);

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Files share a worker, and so its compiled kernels and warm JIT.
    isolate: false,
    projects: [
      { extends: true, test: { name: 'library', include: ['test/**/*.test.ts'], exclude: DRIVEN } },
      { extends: true, test: { name: 'driven', include: DRIVEN, retry: 2 } },
    ],
  },
});
