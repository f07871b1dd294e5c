import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { link, type WideRoutine } from './wat.js';

export const ROOT: string = fileURLToPath(new URL('../..', import.meta.url));

/**
 * `simd` runs everywhere, and `wide` where the engine has wide arithmetic. `checked` is `simd` with limb-bound bookkeeping
 * and assertions: it traps when a bound is passed, and only tests use it.
 */
export type Build = 'simd' | 'wide' | 'checked';

/** One wasm module. */
export interface Kernel {
  name: string;
  /** The AssemblyScript file whose exports are the module's, from the root of the project. */
  entry: string;
  /** Pages of 64 KiB. The memory never grows. */
  pages: number;
  /** AssemblyScript that the sources import as `generated/<name>`. It is never written into the tree. */
  generate(build: Build): Record<string, string>;
  /** The routines that the wide build imports. A kernel without them has no such build. */
  wide?(): WideRoutine[];
}

/** The module, and the files that went into it. In the wide build a file `x.wide.ts` takes the place of `x.ts`. */
export async function compile(kernel: Kernel, build: Build): Promise<{ bytes: Uint8Array; sources: string[] }> {
  const [{ default: asc }, { default: binaryen }] = await Promise.all([
    import('assemblyscript/asc'),
    import('binaryen'),
  ]);
  const generated = kernel.generate(build);
  const sources: string[] = [];
  let binary: Uint8Array | undefined;
  const flags = [
    ...[kernel.entry, '--outFile', 'kernel.wasm', '--baseDir', ROOT],
    ...['-O3', '--runtime', 'stub', '--enable', 'simd', '--use', 'abort='],
    ...['--initialMemory', `${kernel.pages}`, '--maximumMemory', `${kernel.pages}`],
    ...(build === 'checked' ? ['--debug'] : ['--noAssert']),
    ...(process.env.VEILSIG_NAMES ? ['--debug'] : []), // function names, for a profiler
  ];
  const { error, stderr } = await asc.main(flags, {
    async readFile(name, base) {
      if (/(^|[\\/])generated[\\/]/.test(name)) return generated[basename(name, '.ts')] ?? null;
      const candidates = build === 'wide' ? [name.replace(/\.ts$/, '.wide.ts'), name] : [name];
      const file = candidates.map((candidate) => resolve(base, candidate)).find(existsSync);
      if (!file) return null;
      sources.push(relative(ROOT, file));
      return readFile(file, 'utf8');
    },
    writeFile(_name, contents) {
      binary = contents as Uint8Array;
    },
  });
  if (error || !binary) throw new Error(`${kernel.name} (${build}) does not compile:\n${stderr.toString()}`);

  let module = binaryen.readBinary(binary);
  if (build === 'wide') {
    const text = link(module.emitText(), kernel.wide?.() ?? []);
    module.dispose();
    module = binaryen.parseText(text);
    const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, MutableGlobals, Multivalue, WideArithmetic } =
      binaryen.Features;
    module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals | Multivalue | WideArithmetic);
    // Drops the locals through which the parser passes each 128-bit value.
    module.runPasses([
      'tuple-optimization',
      'simplify-locals-nostructure',
      'coalesce-locals',
      'vacuum',
      'reorder-locals',
    ]);
    if (!module.validate()) throw new Error(`${kernel.name} (wide) is not valid`);
  }
  // By these exports the loader finds a module among the caller's `modules`, and tells its build.
  module.addGlobal('marker', binaryen.i32, false, module.i32.const(1));
  module.addGlobalExport('marker', `veilsig:${kernel.name}`);
  if (build === 'wide') module.addGlobalExport('marker', 'veilsig-wide');
  binaryen.setDebugInfo(build === 'checked' || Boolean(process.env.VEILSIG_NAMES));
  const bytes = module.emitBinary();
  module.dispose();
  return { bytes, sources: sources.sort() };
}
