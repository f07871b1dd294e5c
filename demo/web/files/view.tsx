import { signal } from '@preact/signals';
import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Check } from '../carry/check.js';
import { claims } from '../carry/claims.js';
import { Share } from '../carry/share.js';
import { call } from '../engine/client.js';
import { explain, good, type Outcome, Refusal } from '../engine/outcome.js';
import { draft, onReset, type Shared, shared } from '../engine/saved.js';
import { useAction } from '../ui/action.js';
import { Button, Card, Field, Form, Intro, Select } from '../ui/controls.js';
import { size } from '../ui/format.js';
import { Result, Steps, Verdict } from '../ui/steps.js';
import { watch, whileUnchanged } from './disk.js';
import type { Desk, FileScheme, Signed } from './model.js';

const SCHEMES: Record<FileScheme, string> = {
  bls: 'BLS: against a public key',
  ps06: 'Paterson-Schuldt: against a name',
};
const LABELS = { publicKey: 'Public key', signature: 'Signature', identity: 'Signer’s name, for Paterson-Schuldt' };

const form = draft('files-form', { scheme: 'bls' as FileScheme, identity: 'ada@example.org' });
const deskOf = (scheme: FileScheme): Shared<Desk> => shared(`desk/${scheme}`);
/** With `spoiled` once it has changed on disk. */
const picked = signal<{ file: File; spoiled?: Outcome } | undefined>(undefined);

onReset(() => (picked.value = undefined));

function pickSample(): void {
  const megabyte = new Blob(['veilsig '.repeat(125_000)]);
  picked.value = { file: new File(Array(40).fill(megabyte), 'sample.txt') };
}

function onFile<T>(file: File | undefined, stop: AbortSignal, work: (file: File) => Promise<T>): Promise<T> {
  if (!file) throw new Refusal('No file is picked', 'Pick one at the top, then try again.');
  return whileUnchanged(file, stop, () => work(file));
}

function Picker(): VNode {
  const { file, spoiled } = picked.value ?? {};
  function pick(input: HTMLInputElement): void {
    if (input.files?.[0]) picked.value = { file: input.files[0] };
    // The same file can then be picked again after it has changed.
    input.value = '';
  }
  useEffect(() => {
    if (!file || spoiled) return;
    const stop = new AbortController();
    watch(file, stop.signal).catch((error) => {
      if (!stop.signal.aborted && picked.peek()?.file === file) picked.value = { file, spoiled: explain(error) };
    });
    return () => stop.abort();
  }, [file, spoiled]);
  return (
    <Card title="Pick a file" number={1}>
      <label class="drop">
        <input type="file" onChange={({ currentTarget }) => pick(currentTarget)} />
        <FileUp />
        <strong>{file?.name ?? 'Choose or drop a file'}</strong>
        <small>{file ? `${size(file.size)}. Choose another` : 'It never leaves this device'}</small>
      </label>
      {spoiled && <Verdict {...spoiled} />}
      <Button quiet onClick={pickSample}>
        Use a 40 MB sample
      </Button>
    </Card>
  );
}

function Signature({ scheme, signed: { claim, steps } }: { scheme: FileScheme; signed: Signed }): VNode {
  const identity = scheme === 'ps06' ? claim.identity : undefined;
  return (
    <div class="power stack">
      <p>
        <strong>{claim.file}</strong> <small>{identity ? `Paterson-Schuldt, as ${identity}` : 'BLS'}</small>
      </p>
      <Share parcel={{ scheme, suite: 'bls12-381', ...claim, identity }} />
      <Steps steps={steps} />
    </div>
  );
}

function Sign(): VNode {
  const [{ scheme, identity }, file] = [form.value, picked.value?.file];
  const signing = useAction(scheme, identity, picked.value);
  const sign = (): void =>
    signing.run('Reading and signing', async (stop) => {
      const { made } = await deskOf(scheme).change((desk = { signed: [] }) =>
        onFile(file, stop, (file) => call('signFile', { scheme, file, desk, identity })),
      );
      claims.file.update(made.claim);
      return good('Signed', `${made.claim.file}. Verify it below, or take the signature elsewhere.`);
    });
  return (
    <Card title="Sign it" number={2}>
      <Form onSubmit={sign}>
        <Select
          label="Scheme"
          options={SCHEMES}
          value={scheme}
          onChange={(value) => form.update({ scheme: value as FileScheme })}
        />
        {scheme === 'ps06' && (
          <Field label="Sign as" exact value={identity} onInput={(value) => form.update({ identity: value })} />
        )}
        <Button action={signing}>Sign the file</Button>
      </Form>
      <Result action={signing} />
    </Card>
  );
}

export function FilesView(): VNode {
  const file = picked.value?.file;
  const signatures = (Object.keys(SCHEMES) as FileScheme[]).flatMap((scheme) =>
    (deskOf(scheme).value?.signed ?? []).toReversed().map((signed) => ({ scheme, signed })),
  );
  const { file: expected } = claims.file.value;
  return (
    <>
      <Intro title="Sign a file of any size.">
        These two signatures <em>do</em> name their signer. The file is read in pieces, so it need not fit in memory.
      </Intro>
      <div class="columns">
        <div>
          <Picker />
          <Sign />
        </div>
        <div>
          <Card title="Verify it" number={3}>
            <p class="hint">
              Signing fills this in, and so does a signature from anywhere. Pick another file to see a refusal.
            </p>
            <Check
              kind="file"
              labels={LABELS}
              button="Verify the file"
              input={[picked.value]}
              verify={(claim, stop) => onFile(file, stop, (file) => call('verifyFile', { file, claim }))}
            >
              {expected && <p class="hint">The signature is labelled “{expected}”.</p>}
            </Check>
          </Card>
          {signatures.length > 0 && (
            <Card title="Your signatures">
              {signatures.map((entry) => (
                <Signature key={JSON.stringify(entry.signed.claim)} {...entry} />
              ))}
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
