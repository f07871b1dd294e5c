// A verifier of its own, which needs nothing that this page has made.
import { useSignal } from '@preact/signals';
import { FolderOpen } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { explain, type Outcome } from '../engine/outcome.js';
import type { Work } from '../engine/tasks.js';
import { useAction } from '../ui/action.js';
import { Button, Field, Form } from '../ui/controls.js';
import { go, hash } from '../ui/route.js';
import { Result } from '../ui/steps.js';
import { arrival, claims, deliver, unlabelled } from './claims.js';
import { textIn } from './files.js';
import { LINK } from './link.js';
import { type Claims, isParcel, type Kind, read } from './parcel.js';

const CODE = ['groupKey', 'publicKey', 'signature', 'serial'];

interface CheckProps<K extends Kind> {
  kind: K;
  /** The fields to show, with their labels. */
  labels: Partial<Claims[K]>;
  button: string;
  verify(claim: Claims[K], stop: AbortSignal): ReturnType<Work>;
  /** What else the verdict depends on. */
  input?: unknown[];
  children?: ComponentChildren;
}

export function Check<K extends Kind>({ kind, labels, button, verify, input = [], children }: CheckProps<K>): VNode {
  const claim = claims[kind].value as Claims[K] & Record<string, string>;
  const pasted = useSignal('');
  const unread = useSignal<Outcome | undefined>(undefined);
  const checking = useAction(claim, pasted.value, unread.value, ...input);
  const opening = useAction(claim, pasted.value, ...input);
  const fields = useRef<HTMLDetailsElement>(null);

  function take(text: string): void {
    [pasted.value, unread.value] = ['', undefined];
    try {
      if (text.trim()) deliver(read(text));
    } catch (error) {
      [pasted.value, unread.value] = [text, explain(error)];
    }
  }

  function open(picker: HTMLInputElement): void {
    const file = picker.files?.[0];
    picker.value = '';
    if (file) opening.run(`Reading ${file.name}`, async () => void deliver(read(await textIn(file))));
  }

  function edit(name: string, value: string): void {
    // A keyboard that inserts several lines reports each, and the first has delivered them all.
    if (value === claims[kind].value[name as keyof Claims[K]]) return;
    if (CODE.includes(name) && isParcel(value)) take(value);
    else claims[kind].update(unlabelled(kind, { [name]: value }) as Partial<Claims[K]>);
  }

  const check = (): void => checking.run('Verifying', (stop) => verify(claim, stop));

  // What could not be read is forgotten once something else has been.
  useLayoutEffect(() => take(''), [claim]);

  useLayoutEffect(() => {
    if (!hash.value.startsWith(LINK)) return;
    const link = location.href;
    go('#group', 'replaceState');
    take(link);
  }, [hash.value]);

  const arrived = arrival.value?.kind === kind && !pasted.value ? arrival.value : undefined;
  useLayoutEffect(() => {
    if (!arrived || !fields.current) return;
    arrival.value = undefined;
    fields.current.open = true;
    fields.current.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    if (arrived.whole) check();
  }, [arrived]);

  return (
    <>
      <Field
        label="Paste here"
        code
        value={pasted.value}
        onInput={take}
        placeholder="What Copy gave you, a link or a key"
      />
      <label class="button quiet">
        <input type="file" onChange={({ currentTarget }) => open(currentTarget)} />
        <FolderOpen /> Open a download or a QR picture
      </label>
      <Result action={{ phase: opening.phase, outcome: opening.outcome ?? unread.value }} />
      <Form onSubmit={check}>
        <details class="more" ref={fields}>
          <summary>What will be checked</summary>
          <div class="stack">
            {Object.entries(labels).map(([name, label]) => (
              <Field
                key={name}
                label={label as string}
                code={CODE.includes(name)}
                exact
                value={claim[name]}
                onInput={(value) => edit(name, value)}
              />
            ))}
          </div>
        </details>
        {children}
        <Button action={checking}>{button}</Button>
      </Form>
      <Result action={checking} />
    </>
  );
}
