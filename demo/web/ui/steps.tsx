// What the library did: verdicts, and each call's time, code and bytes.
import { CircleCheck, CircleX } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Outcome, Step } from '../engine/steps.js';
import { duration, hex, size } from './format.js';

const BARS = 56;

/** The last bytes of a value, as colours. */
export const Barcode = ({ bytes }: { bytes: Uint8Array }): VNode => (
  <span class="barcode" aria-hidden="true">
    {Array.from(bytes.subarray(-BARS), (byte, i) => (
      <i key={i} style={{ '--hue': 170 + byte * 0.7, height: `${35 + (byte % 14) * 5}%` }} />
    ))}
  </span>
);

export const Verdict = ({ ok, title, detail }: Omit<Outcome, 'steps'>): VNode => (
  <div class={ok ? 'verdict good' : 'verdict bad'}>
    {ok ? <CircleCheck /> : <CircleX />}
    <p>
      <strong>{title}</strong> {detail}
    </p>
  </div>
);

export const Code = ({ code }: { code: string }): VNode => (
  <pre>
    <code>
      {code.split(/(\/\/.*|\b(?:const|await|async|import|from|return)\b)/).map((part, i) => (
        <span key={i} class={i % 2 === 0 ? undefined : part.startsWith('//') ? 'comment' : 'keyword'}>
          {part}
        </span>
      ))}
    </code>
  </pre>
);

function StepDetails({ step: { title, ms, code, values } }: { step: Step }): VNode {
  const made = values.at(-1)?.[1];
  return (
    <details class="step">
      <summary>
        <span>{title}</span>
        {/* Some browsers count whole milliseconds only. */}
        <b>{ms > 0 ? duration(Math.round(ms * 10) / 10) : '< 1 ms'}</b>
        {made && <b>{size(made.length)}</b>}
      </summary>
      <Code code={code} />
      {values.map(([name, bytes]) => (
        <label key={name} class="field">
          <small>
            {name}, {size(bytes.length)}
          </small>
          <textarea readOnly rows={2} value={hex(bytes)} />
        </label>
      ))}
    </details>
  );
}

export const Steps = ({ steps }: { steps: Step[] }): VNode => (
  <div class="steps">
    {steps.map((step, i) => (
      <StepDetails key={`${i} ${step.title}`} step={step} />
    ))}
  </div>
);

export const Result = ({ outcome }: { outcome?: Outcome }): VNode => (
  <div class="result">
    <div role="status">{outcome && <Verdict {...outcome} />}</div>
    {outcome && <Steps steps={outcome.steps} />}
  </div>
);
