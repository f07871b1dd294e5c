// A server's life: it starts, says where it listens, and stops on a signal or when its stores are lost.
import { Worker } from 'node:worker_threads';
import type { Policy } from '../../service/api.js';
import { pnpFlags } from '../../workers/host.js';
import { createPool } from '../../workers/pool.js';
import { type Output, print } from '../output.js';
import { note } from '../terminal.js';
import { listen } from './listen.js';
import { createMetrics } from './metrics.js';
import { openService } from './service.js';

const SIGNALS = ['SIGTERM', 'SIGINT'];

/** V8 would go on enlarging each worker's young generation for minutes, though little in it outlives a batch. */
const worker = (): Worker =>
  new Worker(new URL('../entries/worker.js', import.meta.url), {
    execArgv: pnpFlags(),
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });

export interface ServeOptions extends Output, Policy {
  host: string;
  port: number;
  workers?: number;
  origin?: string[];
  keepDays?: number;
  postingOnly?: boolean;
  timeout: number;
  metricsHost: string;
  metricsPort?: number;
  metricsStep: number;
}

export async function serve(dir: string, options: ServeOptions): Promise<void> {
  const { topic, limit, per, messageBytes, origin: origins, keepDays, postingOnly, metricsPort } = options;
  const policy = { topic, limit, per, messageBytes };
  const opened: { close(): Promise<void> }[] = [];
  function kept<T extends (typeof opened)[number]>(part: T): T {
    opened.unshift(part);
    return part;
  }
  let stop = (_loss?: Error): void => {};
  const stopped = new Promise<Error | undefined>((resolve) => {
    stop = resolve;
  });
  let signals = 0;
  // It listens to the end: write-file-atomic would otherwise take the signal for unhandled, and end the process.
  const onSignal = (): void => (signals++ === 0 ? stop() : process.exit(2));

  try {
    const pool = kept(await createPool({ size: options.workers, worker }));
    const service = await openService(dir, {
      ...{ policy, origins, keepDays, postingOnly },
      ...{ pool, onLoss: stop, onOpen: kept },
    });
    const timeoutMs = 1000 * options.timeout;
    const metrics = createMetrics(1000 * options.metricsStep, service.revision);
    async function answer(request: Request): Promise<Response> {
      const route = new URL(request.url).pathname.split('/').at(-1) as string;
      const response = await service.answer(request, route);
      metrics.count(route, response.status);
      return response;
    }

    for (const signal of SIGNALS) process.on(signal, onSignal);
    const own = { host: options.metricsHost, timeoutMs };
    const scraped =
      metricsPort === undefined ? undefined : kept(await listen(metrics.answer, { ...own, port: metricsPort }));
    const { url } = kept(await listen(answer, { host: options.host, port: options.port, timeoutMs }));
    await service.savePolicy();
    const metricsUrl = scraped && `${scraped.url}/metrics`;
    note(`Serving ${dir} at ${url}.${metricsUrl ? ` Metrics are at ${metricsUrl}.` : ''}`);
    note(`Clients need the policy ${JSON.stringify(service.policy)}.`);
    await print(options, { url, metricsUrl }, [url]);
    const loss = await stopped;
    if (loss) throw loss;
  } finally {
    for (const part of opened) await part.close();
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
