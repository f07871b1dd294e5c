// The script of each case's thread: a module Worker, or a frame where the main thread is to be measured.
import { CASES } from '../cases/index.js';
import { type Job, serve } from '../suite/jobs.js';

addEventListener('message', ({ data, ports: [port] }: MessageEvent<Job>) =>
  serve(data, { cases: CASES, onNode: false, send: (message) => port.postMessage(message) }),
);
