// Rewrites a built module so that it hashes, into the exported global `trace`, everything that a processor's timing is
// known to depend on: each condition, address and bulk range, and the operands of each division.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

type Node = string | Node[];

/** For each instruction, which operands it shows, counted from the end if negative, and what of them. */
const SHOWN: [RegExp, number[], 'truth' | 'value'][] = [
  [/^if$/, [0], 'truth'],
  [/^(br_if|select)$/, [-1], 'truth'],
  [/^(br_table|call_indirect)$/, [-1], 'value'],
  [/^\w+\.(load|store)/, [0], 'value'],
  [/^memory\.copy$/, [0, 1, 2], 'value'],
  [/^memory\.fill$/, [0, 2], 'value'],
  [/^i(32|64)\.(div|rem)_/, [0, 1], 'value'],
];
/** What takes the same time for all operands. An instruction in neither list is refused, so that none slips through. */
const SILENT =
  /^(i\d|v128\.|local|global\.|tuple|memory\.size$|(block|loop|then|else|br|call|return|drop|nop|unreachable|type|param|result|pop)$)/;

const TRACE = '(global $trace (export "trace") (mut i64) (i64.const 0))';
const LOCALS = '(local $shown.i32 i32) (local $shown.i64 i64)';

/** An expression with the value of `operand`, which it mixes into the trace. */
function probe(operand: Node, type: string, site: number): Node {
  const value = `(local.get $shown.${type})`;
  const mixed = `(i64.xor (global.get $trace) ${type === 'i64' ? value : `(i64.extend_i32_u ${value})`})`;
  const hash = `(i64.rotl (i64.mul (i64.add ${mixed} (i64.const ${site})) (i64.const 0x9e3779b97f4a7c15)) (i64.const 29))`;
  return ['block', `(result ${type})`, ['local.set', `$shown.${type}`, operand], `(global.set $trace ${hash})`, value];
}

const isCode = (node: Node): boolean => Array.isArray(node) && !/^(result|type|param)$/.test(node[0] as string);

function parse(text: string): Node[] {
  const open: Node[][] = [[]];
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|\(;.*?;\)|;;.*|[()]|[^\s()]+/g)) {
    if (token === '(') open.push([]);
    else if (token === ')') open.at(-2).push(open.pop());
    else if (!/^\(?;/.test(token)) open.at(-1).push(token);
  }
  return open[0][0] as Node[];
}

const print = (node: Node): string => (typeof node === 'string' ? node : `(${node.map(print).join(' ')})`);

/** The text of a module, folded as binaryen writes it, with its probes. */
function withProbes(text: string): string {
  let sites = 0;

  function visit(node: Node): void {
    if (typeof node === 'string') return;
    node.forEach(visit);
    const name = node[0] as string;
    const rule = SHOWN.find(([pattern]) => pattern.test(name));
    if (!rule) {
      if (!SILENT.test(name)) throw new Error(`nothing is known of the timing of ${name}`);
      return;
    }
    const operands = [...node.keys()].filter((i) => isCode(node[i]));
    for (const at of rule[1].map((i) => operands.at(i))) {
      if (/\.const$/.test(node[at][0] as string)) continue;
      const shown = rule[2] === 'truth' ? ['i32.ne', node[at], ['i32.const', '0']] : node[at];
      node[at] = probe(shown, /^i64\.(div|rem)/.test(name) ? 'i64' : 'i32', ++sites);
    }
  }

  const module = parse(text);
  for (const routine of module.filter((field) => field[0] === 'func') as Node[][]) {
    routine.forEach(visit);
    const body = routine.findIndex(isCode);
    if (body >= 0) routine.splice(body, 0, LOCALS);
  }
  return print([...module, TRACE]);
}

export async function instrument(binary: Uint8Array): Promise<Uint8Array> {
  const { default: binaryen } = await import('binaryen');
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, MutableGlobals, Multivalue, WideArithmetic } = binaryen.Features;
  const original = binaryen.readBinary(binary);
  // No pass runs on it, so every branch and address of the original stays as it was.
  const probed = binaryen.parseText(withProbes(original.emitText()));
  probed.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals | Multivalue | WideArithmetic);
  const bytes = probed.emitBinary();
  for (const module of [original, probed]) module.dispose();
  return bytes;
}

/** A kernel's build with probes. It is kept until the build or this file changes. */
export async function instrumented(kernel: string, build: string): Promise<Uint8Array> {
  const cache = new URL('../../.cache/wasm/', import.meta.url);
  const binary = readFileSync(new URL(`${kernel}.${build}.wasm`, cache));
  const stamp = createHash('sha256')
    .update(binary)
    .update(readFileSync(new URL(import.meta.url)))
    .digest('hex');
  const path = new URL(`../traced-${kernel}.${build}.${stamp.slice(0, 16)}.wasm`, cache);
  if (!existsSync(path)) {
    const draft = new URL(`${path}.${crypto.randomUUID()}`);
    writeFileSync(draft, await instrument(binary));
    renameSync(draft, path);
  }
  return readFileSync(path);
}
