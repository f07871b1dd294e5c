/**
 * The script of a pool's workers, for {@link veilsig/workers!PoolOptions.worker | the `worker` option}. It exports
 * nothing, and is the one entry that acts when it is imported.
 *
 * @module veilsig/worker
 */

import { serve } from '../workers/serve.js';

serve();
