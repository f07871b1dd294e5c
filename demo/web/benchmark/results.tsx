import type { VNode } from 'preact';
import type { CaseResult } from '../../../bench/browser/index.js';
import { PUBLISHED } from '../../../bench/report/papers.js';
import { backendOf, idOf } from '../../../bench/suite/plan.js';
import { type Run, shown } from '../../../bench/suite/report.js';
import { Card } from '../ui/controls.js';
import { duration, short } from '../ui/format.js';
import { Verdict } from '../ui/steps.js';

type Bar = [label: string, ms: number | undefined, look: 'ours' | 'slow' | 'other'];

/** The fastest batch of the backend's first contender, which is the plain one. */
function msOf(result: CaseResult, backend: 'wasm' | 'js'): number | undefined {
  const found = shown(result).contenders.find(({ name }) => backendOf(name) === backend);
  return found && found.time.min / 1000;
}

const comparesBuilds = ({ name }: CaseResult): boolean => name.startsWith('builds/');

const labelOf = (result: CaseResult): string =>
  comparesBuilds(result)
    ? idOf(result).replace('builds/', '')
    : idOf(result).replace(' bls12-381', '').replace('/', ' ');

/** The longer bar fills the row, so that every row is to scale however far it is from the next. */
function Row({ title, aside, note, bars }: { title: string; aside?: string; note?: string; bars: Bar[] }): VNode {
  const longest = Math.max(...bars.map(([, ms = 0]) => ms));
  return (
    <li>
      <p class="case">
        <strong>{title}</strong> <b>{aside}</b>
      </p>
      {note && <small>{note}</small>}
      {bars.map(([label, ms, look]) => (
        <p key={label} class="bar">
          <small>{label}</small>{' '}
          <span>{ms !== undefined && <i class={look} style={{ width: `${(100 * ms) / longest}%` }} />}</span>{' '}
          <span>{ms === undefined ? 'not run' : duration(ms)}</span>
        </p>
      ))}
    </li>
  );
}

/** Each build that this device can run. The first contender is the one that the library chose. */
const Builds = ({ result }: { result: CaseResult }): VNode => (
  <Row
    title={labelOf(result)}
    bars={result.contenders.map(({ name, time }, i) => [
      i ? name.replace('wasm: ', '') : 'in use',
      time.min / 1000,
      i ? 'other' : 'ours',
    ])}
  />
);

function Case({ result }: { result: CaseResult }): VNode {
  const { error, contenders } = result;
  if (error) {
    const detail = /hidden/.test(error)
      ? 'The page was hidden, so its time would be wrong.'
      : 'It did not finish on this device.';
    return (
      <li>
        <Verdict tone="neutral" title={`${labelOf(result)} was not timed`} detail={detail} reason={error} />
      </li>
    );
  }
  if (comparesBuilds(result)) return <Builds result={result} />;
  const [wasm, js] = [msOf(result, 'wasm'), msOf(result, 'js')];
  const [faster, slower] = wasm && js ? [js / wasm, wasm / js] : [];
  return (
    <Row
      title={labelOf(result)}
      aside={faster && slower ? (faster >= 1 ? `${short(faster)}× faster` : `${short(slower)}× slower`) : undefined}
      note={contenders[0]?.cold && 'Loading and the first signature, in a new thread'}
      bars={[
        ['wasm', wasm, 'ours'],
        ['JS', js, 'slow'],
      ]}
    />
  );
}

function Cases({ title, hint, results }: { title: string; hint: string; results: CaseResult[] }): VNode | null {
  if (results.length === 0) return null;
  return (
    <Card title={title}>
      <p class="hint">Time for one operation, in the fastest batch. Shorter is better. {hint}</p>
      <ul class="cases">
        {results.map((result) => (
          <Case key={idOf(result)} result={result} />
        ))}
      </ul>
    </Card>
  );
}

export function Times({ run: { cases, environment } }: { run: Run }): VNode {
  const kernels = environment?.kernels;
  const picked = kernels
    ? `: ${kernels.curves} for the pairing curves, and ${kernels.rsa} for the NIST curves and RSA`
    : '';
  return (
    <>
      <Cases
        title="WebAssembly against JavaScript"
        hint="Each pair of bars has its own scale."
        results={cases.filter((result) => !comparesBuilds(result))}
      />
      <Cases
        title="The kernel’s builds"
        hint={`Each case has its own scale. “In use” is the build that the library picks here${picked}.`}
        results={cases.filter(comparesBuilds)}
      />
    </>
  );
}

export function Papers({ results }: { results: CaseResult[] }): VNode | null {
  const rows = PUBLISHED.flatMap((paper) => {
    const result = results.find((candidate) => idOf(candidate) === paper.ours);
    const here = result && (msOf(result, 'wasm') ?? msOf(result, 'js'));
    return here ? [{ ...paper, here }] : [];
  });
  if (rows.length === 0) return null;
  return (
    <Card title="Beside the papers’ devices">
      <p class="hint">
        Their hardware, curves and security levels differ, so this is context and no measure of a speed-up.
      </p>
      <ul class="cases">
        {rows.map(({ work, hardware, setting, source, here, ms }) => (
          <Row
            key={work}
            title={work}
            note={`${hardware}; ${setting}. ${source}`}
            bars={[
              ['here', here, 'ours'],
              ['paper', ms, 'other'],
            ]}
          />
        ))}
      </ul>
    </Card>
  );
}
