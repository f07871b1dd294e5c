import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { toText } from 'veilsig';
import { attempt, call } from '../engine/client.js';
import type { Outcome } from '../engine/steps.js';
import { Button, Field, Form } from '../ui/controls.js';
import { Result } from '../ui/steps.js';
import type { Pasted } from './actions.js';
import type { Scene } from './state.js';

/** A verifier of its own, which starts out with the signature that is being looked at. */
export function Paste({ scene: { group, index } }: { scene: Scene }): VNode {
  const note = group.notes.at(index);
  const shown = {
    groupKey: toText(group.keys.groupKey),
    signature: note ? toText(note.signature) : '',
    message: note?.message ?? '',
    scope: note?.scope ?? '',
  };
  const edits = useSignal<Partial<Pasted>>({});
  const outcome = useSignal<Outcome | undefined>(undefined);
  function edit(next: Partial<Pasted>): void {
    edits.value = next;
    outcome.value = undefined;
  }
  useLayoutEffect(() => edit({}), [shown.groupKey, shown.signature]);
  const pasted = { ...shown, ...edits.value };
  const field = (name: keyof Pasted, label: string, code = false): VNode => (
    <Field
      label={label}
      code={code}
      value={pasted[name]}
      onInput={(value) => edit({ ...edits.value, [name]: value })}
    />
  );
  const verify = (): Promise<void> =>
    attempt('Verifying', async () => {
      outcome.value = await call('verifyPasted', { group, ...pasted, scope: pasted.scope || undefined });
    });
  return (
    <details class="card more">
      <summary>Copy or paste a signature</summary>
      <Form onSubmit={verify}>
        <p class="hint">
          These are all that a verifier needs. Take them to another device, and pick {group.scheme} there.
        </p>
        {field('groupKey', 'Group key', true)}
        {field('signature', 'Signature', true)}
        {field('message', 'Signed message')}
        {field('scope', 'Signed scope, if any')}
        <Button quiet>Verify</Button>
      </Form>
      <Result outcome={outcome.value} />
    </details>
  );
}
