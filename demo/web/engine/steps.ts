// Runs a call of the library and notes what a visitor is shown of it: its time, its bytes and its source.
import { VeilsigError } from 'veilsig';

export interface Step {
  title: string;
  ms: number;
  code: string;
  values: [name: string, bytes: Uint8Array][];
}

/** What became of something that the visitor tried. */
export interface Outcome {
  ok: boolean;
  title: string;
  detail: string;
  steps: Step[];
}

export interface Progress {
  label?: string;
  done?: number;
  total?: number;
}

export type OnProgress = (progress: Progress) => void;

type Calls = Record<string, (...args: never[]) => unknown>;

/** The body of an exported function, without the line that returns its values. */
function bodyOf(source: string, name: string): string {
  const [, body = ''] = new RegExp(`function ${name}\\(.*?\\{\\r?\\n(.*?)\\r?\\n\\}`, 's').exec(source) ?? [];
  return body.replace(/\s*return \{.*$/s, '').replace(/^ {2}/gm, '');
}

/** `source` is the text of the module `calls`, so the code that is shown is the code that ran. */
export function recorder<C extends Calls>(calls: C, source: string) {
  const steps: Step[] = [];
  async function step<Name extends keyof C & string>(
    title: string,
    name: Name,
    ...args: Parameters<C[Name]>
  ): Promise<Awaited<ReturnType<C[Name]>>> {
    const start = performance.now();
    let result: unknown;
    try {
      result = await calls[name](...args);
      return result as Awaited<ReturnType<C[Name]>>;
    } finally {
      const ms = performance.now() - start;
      const values = Object.entries(result ?? {}).filter(([, value]) => value instanceof Uint8Array);
      steps.push({ title, ms, code: bodyOf(source, name), values: values as Step['values'] });
    }
  }
  return { steps, step };
}

/** The library's own words for a refusal. Any other error is a fault, and is thrown on. */
export function reasonOf(error: unknown): string {
  if (error instanceof VeilsigError) return `${error.code}: ${error.message}`;
  throw error;
}

/** Why the library refused the work, or `undefined` if it did not. */
export const refusalOf = (work: Promise<unknown>): Promise<string | undefined> => work.then(() => undefined, reasonOf);
