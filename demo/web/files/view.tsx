import { signal } from '@preact/signals';
import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { attempt, call } from '../engine/client.js';
import { saved } from '../engine/saved.js';
import type { Outcome } from '../engine/steps.js';
import { Button, Card, Field, Form, Intro, Select } from '../ui/controls.js';
import { size } from '../ui/format.js';
import { Result } from '../ui/steps.js';
import type { FileKeys, FileScheme } from './actions.js';
import type { Claim } from './calls.js';

interface Desk {
  keys?: FileKeys;
  claim: Claim;
  signed?: Outcome;
}

const SCHEMES: Record<FileScheme, string> = {
  bls: 'BLS: against a public key',
  ps06: 'Paterson-Schuldt: against a name',
};
const EMPTY: Desk = { claim: { publicKey: '', signature: '', identity: '' } };

const form = saved('files-form', { scheme: 'bls' as FileScheme, identity: 'ada@example.org' });
const desks = saved<Record<FileScheme, Desk>>('desks', { bls: EMPTY, ps06: EMPTY });
const picked = signal<File | undefined>(undefined);
/** Shown only beside the very inputs that it is about. */
const verdict = signal<{ file: File; claim: Claim; outcome: Outcome } | undefined>(undefined);

function pickSample(): void {
  const megabyte = new Blob(['veilsig '.repeat(125_000)]);
  picked.value = new File(Array(40).fill(megabyte), 'sample.txt');
}

function chosenFile(): File {
  if (!picked.value) throw new Error('Pick a file first.');
  return picked.value;
}

function Picker(): VNode {
  const file = picked.value;
  function pick(input: HTMLInputElement): void {
    picked.value = input.files?.[0] ?? file;
    // The same file can then be picked again after it has changed.
    input.value = '';
  }
  return (
    <Card title="Pick a file" number={1}>
      <label class="drop">
        <input type="file" onChange={({ currentTarget }) => pick(currentTarget)} />
        <FileUp />
        <strong>{file?.name ?? 'Choose or drop a file'}</strong>
        <small>{file ? `${size(file.size)}. Choose another` : 'It never leaves this device'}</small>
      </label>
      <Button quiet onClick={pickSample}>
        Use a 40 MB sample
      </Button>
    </Card>
  );
}

export function FilesView(): VNode {
  const { scheme, identity } = form.value;
  const desk = desks.value[scheme];
  const { keys, claim } = desk;
  const sign = (): Promise<void> =>
    attempt('Reading and signing', async () =>
      desks.update({ [scheme]: await call('signFile', { scheme, file: chosenFile(), keys, identity }) }),
    );
  const verify = (): Promise<void> =>
    attempt('Reading and verifying', async () => {
      const file = chosenFile();
      verdict.value = { file, claim, outcome: await call('verifyFile', { scheme, file, claim }) };
    });
  const field = (name: keyof Claim, label: string): VNode => (
    <Field
      label={label}
      code={name !== 'identity'}
      value={claim[name]}
      onInput={(value) => desks.update({ [scheme]: { ...desk, claim: { ...claim, [name]: value } } })}
    />
  );
  const last = verdict.value;
  return (
    <>
      <Intro title="Sign a file of any size.">
        These two signatures <em>do</em> name their signer. The file is read in pieces, so it need not fit in memory.
      </Intro>
      <div class="columns">
        <div>
          <Picker />
          <Card title="Sign it" number={2}>
            <Form onSubmit={sign}>
              <Select
                label="Scheme"
                options={SCHEMES}
                value={scheme}
                onChange={(value) => form.update({ scheme: value as FileScheme })}
              />
              {scheme === 'ps06' && (
                <Field label="Sign as" value={identity} onInput={(value) => form.update({ identity: value })} />
              )}
              <Button>Sign the file</Button>
            </Form>
            <Result outcome={desk.signed} />
          </Card>
        </div>
        <div>
          <Card title="Verify it" number={3}>
            <Form onSubmit={verify}>
              <p class="hint">Signing fills these in. Change one, or pick another file, to see a refusal.</p>
              {field('publicKey', scheme === 'bls' ? 'Public key' : 'The authority’s public key')}
              {scheme === 'ps06' && field('identity', 'Signer’s name')}
              {field('signature', 'Signature')}
              <Button>Verify the file</Button>
            </Form>
            <Result outcome={last?.claim === claim && last.file === picked.value ? last.outcome : undefined} />
          </Card>
        </div>
      </div>
    </>
  );
}
