// A pool's worker for programs that run from the sources. A thread does not inherit tsx, so this registers it again:
//   createPool({ worker: () => new Worker(new URL('../scripts/source-worker.mjs', import.meta.url)) })
import { register } from 'tsx/esm/api';

register();
await import('../src/entries/worker.ts');
