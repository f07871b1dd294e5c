import type { VNode } from 'preact';
import type { CaseResult } from '../../../bench/browser/index.js';
import { PUBLISHED } from '../../../bench/report/papers.js';
import { backendOf, idOf } from '../../../bench/suite/plan.js';
import { Card } from '../ui/controls.js';
import { duration, short } from '../ui/format.js';
import { Bars } from './chart.js';

const [PURPLE, AMBER, GREY] = ['#7c62f0', '#d98a1f', '#8a8a99'];

/** The fastest batch of the backend's first contender, which is the plain one. */
function msOf({ contenders }: CaseResult, backend: 'wasm' | 'js'): number | null {
  const found = contenders.find(({ name }) => backendOf(name) === backend);
  return found ? found.time.min / 1000 : null;
}

const labelOf = (result: CaseResult): string => idOf(result).replace(' bls12-381', '').replace('/', ' ');
const cell = (ms: number | null): string => (ms === null ? 'not run' : duration(ms));

function Table({ head, rows }: { head: string[]; rows: [name: string, note: string, ...cells: string[]][] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {head.map((text) => (
            <th key={text} scope="col">
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, note, ...cells]) => (
          <tr key={name}>
            <th scope="row">
              {name} <small class="source">{note}</small>
            </th>
            {cells.map((text, i) => (
              <td key={i}>{text}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Backends({ results }: { results: CaseResult[] }): VNode {
  const title = 'WebAssembly against JavaScript';
  const rows = results.map((result) => ({
    label: labelOf(result),
    error: result.error,
    wasm: msOf(result, 'wasm'),
    js: msOf(result, 'js'),
  }));
  const timed = rows.filter(({ wasm, js }) => wasm ?? js);
  const series = [
    { label: 'wasm', colour: PURPLE, data: timed.map(({ wasm }) => wasm) },
    { label: 'JavaScript', colour: AMBER, data: timed.map(({ js }) => js) },
  ];
  return (
    <Card title={title}>
      <p class="hint">
        Time for one operation, in the fastest batch. Shorter is better, and each grid line is ten times the last.
      </p>
      {timed.length > 0 && <Bars title={title} labels={timed.map(({ label }) => label)} series={series} />}
      <Table
        head={['Case', 'wasm', 'JS', 'Gain']}
        rows={rows.map(({ label, error, wasm, js }) => [
          label,
          error ?? '',
          cell(wasm),
          cell(js),
          wasm && js ? `${short(js / wasm)}×` : '',
        ])}
      />
    </Card>
  );
}

export function Papers({ results }: { results: CaseResult[] }): VNode | null {
  const title = 'Beside the papers’ devices';
  const rows = PUBLISHED.flatMap((paper) => {
    const result = results.find((candidate) => idOf(candidate) === paper.ours);
    const here = result && (msOf(result, 'wasm') ?? msOf(result, 'js'));
    return here ? [{ ...paper, here }] : [];
  });
  if (rows.length === 0) return null;
  const series = [
    { label: 'this device', colour: PURPLE, data: rows.map(({ here }) => here) },
    { label: 'published', colour: GREY, data: rows.map(({ ms }) => ms) },
  ];
  return (
    <Card title={title}>
      <p class="hint">
        Their hardware, curves and security levels differ, so this is context and no measure of a speed-up.
      </p>
      <Bars title={title} labels={rows.map(({ work }) => work)} series={series} />
      <Table
        head={['Work', 'Here', 'Published']}
        rows={rows.map(({ work, hardware, source, here, ms }) => [
          work,
          `${hardware}. ${source}`,
          duration(here),
          duration(ms),
        ])}
      />
    </Card>
  );
}
