import { describe } from 'vitest';
import { installed } from '../../bench/collector/servers.js';

export { type Server, startServer } from '../../bench/collector/servers.js';

/** `describe` for tests that start Redis or PostgreSQL. */
export function describeServer(kind, name, tests) {
  if (installed(kind)) return describe(name, tests);
  if (process.env.CI) throw new Error(`${kind} is not installed, and its tests must not be skipped in CI`);
  return describe.skip(`${name} (needs ${kind} installed)`, tests);
}
