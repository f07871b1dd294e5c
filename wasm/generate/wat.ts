// Wide arithmetic in the text format, since AssemblyScript has no builtins for it. A routine written here takes the place
// of an import that the AssemblyScript declares with `declaration`.

export interface WideRoutine {
  name: string;
  /** Every parameter is an i32: an address or a count. */
  parameters: string[];
  /** Instructions. Any `$name` that is set or teed and is no parameter becomes an i64 local. */
  body: string[];
}

export const declaration = ({ name, parameters }: WideRoutine): string =>
  `@external("wide", "${name}") export declare function ${name}(${parameters.map((p) => `${p}: usize`).join(', ')}): void;`;

export const get = (name: string): string => `(local.get $${name})`;
export const set = (name: string, value: string): string => `(local.set $${name} ${value})`;
export const i64 = (value: bigint | number): string => `(i64.const ${value})`;
export const minus = (a: string, b: string): string => `(i64.sub ${a} ${b})`;
export const load = (address: string, offset: number): string => `(i64.load offset=${offset} ${get(address)})`;
export const store = (address: string, offset: number, value: string): string =>
  `(i64.store offset=${offset} ${get(address)} ${value})`;

// These three leave a 128-bit integer on the stack, low half first.
export const widen = (name: string): string => `${get(name)} (i64.shr_s ${get(name)} ${i64(63)})`;
export const product = (a: string, b: string, sign: 's' | 'u' = 's'): string => `${a} ${b} i64.mul_wide_${sign}`;
export const total = (terms: string[]): string => terms.reduce((sum, term) => `${sum} ${term} i64.add128`);

// A 128-bit variable is two locals.
export const low = (name: string): string => get(`${name}Low`);
export const both = (name: string): string => `${low(name)} ${get(`${name}High`)}`;
/** Takes it off the stack. */
export const into = (name: string): string => `local.set $${name}High local.set $${name}Low`;
/** Sets it, and leaves it on the stack. */
export const keep = (name: string): string => `${into(name)} ${both(name)}`;

/** A 128-bit variable without its `bits` lowest, where that fits 64 bits. */
export const shiftedOut = (name: string, bits: number): string =>
  `(i64.or (i64.shr_u ${low(name)} ${i64(bits)}) (i64.shl ${get(`${name}High`)} ${i64(64 - bits)}))`;

/** Replaces the imports of a module's text by the routines of their names. */
export function link(text: string, routines: WideRoutine[]): string {
  return text.replace(/^ \(import "wide" "(\w+)" \(func (\S+).*$/gm, (_line, name: string, label: string) => {
    const routine = routines.find((candidate) => candidate.name === name);
    if (!routine) throw new Error(`no wide routine is named ${name}`);
    const body = routine.body.join('\n');
    const assigned = new Set([...body.matchAll(/local\.(?:set|tee) \$(\w+)/g)].map(([, local]) => local));
    const locals = [...assigned].filter((local) => !routine.parameters.includes(local));
    const head = [...routine.parameters.map((p) => `(param $${p} i32)`), ...locals.map((l) => `(local $${l} i64)`)];
    return ` (func ${label} ${head.join(' ')}\n${body})`;
  });
}
