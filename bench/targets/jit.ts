// The JIT modes, each engine's switches for them, and the proof that a mode took effect.
import type { Environment } from '../suite/probe.js';

/** `none` removes wasm too, as Lockdown Mode does. `interpreter` keeps wasm and interprets it, which only WebKit can. */
export const JITS = ['all', 'baseline', 'none', 'interpreter'] as const;
export type Jit = (typeof JITS)[number];

export const COMMON_JITS: readonly Jit[] = ['all', 'baseline', 'none'];

const V8_FLAGS: Partial<Record<Jit, string[]>> = {
  baseline: ['--max-opt=1', '--liftoff-only'],
  none: ['--jitless'],
};

export const v8Flags = (jit: Jit, trace: boolean): string[] => [
  ...(trace ? ['--expose-gc'] : []),
  ...(V8_FLAGS[jit] ?? []),
];

/** A second `--js-flags` would replace the first, and Android cannot quote spaces. */
export const chromiumArgs = (flags: string[]): string[] => (flags.length ? [`--js-flags=${flags.join(',')}`] : []);

const off = (...names: string[]): Record<string, boolean> =>
  Object.fromEntries(names.map((name) => [`javascript.options.${name}`, false]));

export const FIREFOX_PREFS: Partial<Record<Jit, Record<string, boolean>>> = {
  baseline: off('ion', 'wasm_optimizingjit'),
  none: off('ion', 'baselinejit', 'blinterp', 'wasm'),
};

export const JSC_OPTIONS: Partial<Record<Jit, Record<string, string>>> = {
  baseline: { JSC_useDFGJIT: '0', JSC_useOMGJIT: '0' },
  none: { JSC_useJIT: '0', JSC_useWasm: '0' },
  interpreter: { JSC_useJIT: '0' },
};

export const asFlags = (settings: object = {}): string[] => Object.entries(settings).map((entry) => entry.join('='));

/** How many times slower an interpreter must be than the baseline compiler. Both engines show more than three. */
const INTERPRETER_COST = 1.5;

/**
 * Says what contradicts a mode, if anything does. V8 loses wasm exactly when it has no JIT. Elsewhere that is a switch of
 * its own, so an interpreter shows only against the same engine's `baseline`.
 */
export function contradiction(jit: Jit, { js, wasm }: Environment, baseline?: Environment): string | undefined {
  if (jit === 'all') return undefined;
  if (js.optimized) return 'JavaScript is still optimized';
  if (jit === 'none' && wasm) return 'wasm still runs';
  if (jit !== 'none' && !wasm) return 'wasm does not run';
  if (wasm?.optimized) return 'wasm is still optimized';
  if (baseline && js.stepNs < INTERPRETER_COST * baseline.js.stepNs) return 'JavaScript is still compiled';
  return undefined;
}
