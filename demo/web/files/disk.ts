// Once a picked file has changed on disk, no verdict may be given on it. Chromium refuses to read such a file, though not
// an empty slice of it. Firefox reads the new bytes without a word, and cuts every slice at the old length.
import { digest } from 'veilsig';
import { Refusal } from '../engine/outcome.js';

/** Where the browser tells of a change, this much of a file's end is enough to read. */
const SAMPLE = 1 << 20;
const WATCH_EVERY_MS = 1000;
/** Watching a file takes at most this share of the time. */
const WATCH_SHARE = 0.2;

const firstHashes = new WeakMap<File, string>();

const changed = ({ name }: File, reason?: unknown): Refusal =>
  new Refusal(`${name} has changed since you picked it`, 'Pick it again.', reason ? String(reason) : undefined);

async function expectUnchanged(file: File, signal: AbortSignal): Promise<void> {
  const part = file.size <= SAMPLE || navigator.userAgent.includes('Firefox/') ? file : file.slice(-SAMPLE);
  let length = 0;
  const { veilsigDigest: hash } = await digest(part.stream(), {
    signal,
    onProgress: ({ done }) => (length = done),
  }).catch((error) => {
    throw signal.aborted ? error : changed(file, error);
  });
  if (length !== part.size || hash !== (firstHashes.get(file) ?? hash)) throw changed(file);
  firstHashes.set(file, hash);
}

/** The file may also change while `work` reads it. */
export async function whileUnchanged<T>(file: File, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  await expectUnchanged(file, signal);
  return work().finally(() => expectUnchanged(file, signal));
}

/** Looks again and again, and at once when the visitor comes back from another window. Rejects on a change or an abort. */
export async function watch(file: File, signal: AbortSignal): Promise<never> {
  for (;;) {
    const next = new AbortController();
    const back = new Promise((resolve) => addEventListener('focus', resolve, { signal: next.signal }));
    const began = performance.now();
    try {
      await expectUnchanged(file, signal);
      const pause = Math.max(WATCH_EVERY_MS, (performance.now() - began) * (1 / WATCH_SHARE - 1));
      await Promise.race([back, new Promise((resolve) => setTimeout(resolve, pause))]);
    } finally {
      next.abort();
    }
  }
}
