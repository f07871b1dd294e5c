// What an app downloads on the wasm path.
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { sum } from '../suite/statistics.js';

/** What a member's page imports of `veilsig/membership`. */
export const MEMBER = '{ memberSide }';
/** The chunks that an issuer and a trustee load later. */
export const ON_DEMAND = /chunks\/(bookkeeping|oversight)/;

export interface Download {
  /** Gzipped. */
  bytes: number;
  sources: string[];
  code: string;
}

/** For each of the `kernels`: a page with these `contents` and the `later` chunks, as the app in `dir` has them. */
function pageDownloads(contents: string, dir: string, kernels: RegExp, later?: RegExp): Download[] {
  const { metafile, outputFiles } = buildSync({
    stdin: { contents, resolveDir: dir },
    ...{ absWorkingDir: dir, outdir: 'out', write: false, metafile: true },
    ...{ bundle: true, splitting: true, minify: true, format: 'esm' },
  } as const);
  const { outputs } = metafile;
  const chunksOf = (source: RegExp): string[] =>
    Object.keys(outputs).filter((path) => source.test(outputs[path].entryPoint ?? ''));
  return chunksOf(kernels).map((kernel) => {
    const loaded = new Set([...chunksOf(/<stdin>/), ...(later ? chunksOf(later) : []), kernel]);
    for (const path of loaded) {
      for (const next of outputs[path].imports) if (next.kind === 'import-statement') loaded.add(next.path);
    }
    const files = outputFiles.filter((file) => [...loaded].some((path) => file.path.endsWith(path)));
    const sources = [...loaded].flatMap((path) => Object.keys(outputs[path].inputs));
    const code = files.map(({ text }) => text).join('');
    return { bytes: sum(files.map((file) => gzipSync(file.contents).length)), sources, code };
  });
}

/** For each kernel of a pairing entry: its `names` with all of `veilsig` and the `later` chunks. */
export function downloadsOf(entry: string, dir: string, names = '*', later?: RegExp): Download[] {
  const contents = `export * from 'veilsig'; export ${names} from 'veilsig/${entry}'`;
  return pageDownloads(contents, dir, /generated\/(bls12-381|bn254|bn-p256)/, later);
}

/** The gzipped bytes with the entry's largest kernel. */
export function downloadOf(entry: string, dir: string, names?: string, later?: RegExp): number {
  const sizes = downloadsOf(entry, dir, names, later).map(({ bytes }) => bytes);
  if (sizes.length === 0) throw new Error(`veilsig/${entry} has no kernel in a chunk of its own`);
  return Math.max(...sizes);
}

/** A Privacy Pass client and `more` of its page, for each build of its type's kernel. */
export function passDownloads(type: 1 | 2, dir: string, more = ''): Download[] {
  const contents = `export * from 'veilsig/privacy-pass'; ${more}`;
  return pageDownloads(contents, dir, type === 1 ? /generated\/p384/ : /generated\/rsa/, new RegExp(`/type${type}`));
}
