// The script of a pool's workers, and the one entry that acts when it is imported.
import { serve } from '../workers/serve.js';

serve();
