// One target in one JIT mode, from launch to release.
import { messageOf } from '../suite/jobs.js';
import { DEFAULT_TIMEOUT_MS, type Plan } from '../suite/plan.js';
import { newRun, type Run } from '../suite/report.js';
import type { Progress } from '../suite/run.js';
import { contradiction, type Jit } from '../targets/jit.js';
import type { Site } from '../targets/site.js';
import { type Launch, type Session, type Target, within } from '../targets/target.js';

export interface Drive {
  plan: Plan;
  site: Site;
  signal: AbortSignal;
  onProgress(run: Run, progress: Progress): void;
}

const RELEASE_MS = 20_000;

async function withSession<T>(
  target: Target,
  mode: Pick<Launch, 'jit' | 'trace'>,
  { plan, site }: Drive,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const releases: Parameters<Launch['defer']>[0][] = [];
  const timeoutMs = plan.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  let passed = false;
  try {
    const result = await use(
      await target.open({ ...mode, site, timeoutMs, defer: (release) => releases.unshift(release) }),
    );
    passed = true;
    return result;
  } finally {
    for (const release of releases) {
      await within((async () => release(passed))(), RELEASE_MS, 'not released').catch(() => undefined);
    }
  }
}

/** Never rejects: a run that ends early has an `error`, and the cases that it finished. */
export async function drive(target: Target, jit: Jit, options: Drive): Promise<Run> {
  const plan = { ...options.plan, goalsOn: jit === 'all' ? target.goalsOn : undefined };
  const run = newRun(target.name, plan, { jit, emulated: target.emulated ?? false });
  try {
    await withSession(target, { jit, trace: false }, options, ({ engine, device, flags, run: start }) =>
      start(
        plan,
        (progress) => {
          if (progress.type === 'started') {
            const { environment } = progress;
            Object.assign(run, { engine: engine ?? environment.userAgent, device, flags, environment });
            const wrong = contradiction(jit, environment);
            if (wrong) throw new Error(`the JIT mode ${jit} did not take effect: ${wrong}`);
          }
          if (progress.type === 'result') run.cases.push(progress.result);
          options.onProgress(run, progress);
        },
        options.signal,
      ),
    );
  } catch (error) {
    run.error = messageOf(error);
  }
  return run;
}
