import { signal } from '@preact/signals';
import { Gauge } from 'lucide-preact';
import type { VNode } from 'preact';
import {
  type CaseResult,
  inWorkers,
  type Plan,
  type Progress,
  type Report,
  startBench,
} from '../../../bench/browser/index.js';
import { PUBLISHED } from '../../../bench/report/papers.js';
import { attempt, task } from '../engine/client.js';
import { saved } from '../engine/saved.js';
import { Button, Card, Field, Form, Intro, Select } from '../ui/controls.js';
import { download } from '../ui/format.js';
import { Backends, Papers } from './results.js';

const SETS: Record<string, { label: string; plan: Plan }> = {
  glance: {
    label: 'A quick look: four cases',
    plan: { quick: true, filter: '^(hdmr18|bls)/(sign|verify) bls12-381$' },
  },
  headline: { label: 'The headline cases', plan: { quick: true } },
  papers: { label: 'What the papers timed', plan: { filter: `^(${PUBLISHED.map(({ ours }) => ours).join('|')})$` } },
  all: { label: 'Everything: very long', plan: {} },
};
const SET_LABELS = Object.fromEntries(Object.entries(SETS).map(([key, { label }]) => [key, label]));

const state = saved<{ set: string; device: string; report?: Report }>('benchmark', { set: 'glance', device: '' });
const live = signal<CaseResult[] | undefined>(undefined);

const run = (): Promise<void> =>
  attempt('Probing this browser', async () => {
    function onProgress(progress: Progress): void {
      if (progress.type === 'result') live.value = [...(live.value ?? []), progress.result];
      if (progress.type === 'running') task.value = { ...progress, label: `Timing ${progress.id}`, cancel };
    }
    const { set, device } = state.value;
    const options = {
      spawn: inWorkers('bench/worker.js'),
      target: device || 'demo',
      device: device || undefined,
      onProgress,
    };
    const { report, cancel } = startBench(SETS[set].plan, options);
    task.value = { ...task.value, cancel };
    live.value = [];
    await state.update({ report: await report });
    live.value = undefined;
  });

function Export({ report }: { report: Report }): VNode {
  const json = JSON.stringify(report, null, 2);
  const { error } = report.runs[0];
  return (
    <Card title="Export">
      {error && <p role="status">The run ended early: {error}.</p>}
      <p class="hint">
        <code>npm run bench:merge</code> puts this report beside those of other devices.
      </p>
      <Field label="Report" code value={json} />
      <button type="button" class="quiet" onClick={() => download('report.json', json, 'application/json')}>
        Download report.json
      </button>
    </Card>
  );
}

export function BenchmarkView(): VNode {
  const { set, device, report } = state.value;
  const results = live.value ?? report?.runs[0].cases ?? [];
  return (
    <>
      <Intro title="How fast is this device?">
        The library’s own benchmarks, <em>right here</em>. Keep the page in view: a case that runs while it is hidden is
        dropped.
      </Intro>
      <div class="columns">
        <div>
          <Card title="Benchmark this device">
            <Form onSubmit={run}>
              <Select
                label="Cases"
                options={SET_LABELS}
                value={set}
                onChange={(value) => state.update({ set: value })}
              />
              <Field
                label="Device name for the report"
                value={device}
                onInput={(value) => state.update({ device: value })}
              />
              <Button>
                <Gauge /> Run
              </Button>
            </Form>
          </Card>
          {results.length > 0 && <Backends results={results} />}
        </div>
        <div>
          <Papers results={results} />
          {report && !live.value && <Export report={report} />}
        </div>
      </div>
    </>
  );
}
