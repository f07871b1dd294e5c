// The probes see each way to leak, and change no result.
import binaryen from 'binaryen';
import { expect, test } from 'vitest';
import { instrument } from './instrument.js';

const X = '(local.get 0)';
const [ZERO, EIGHT] = ['(i32.const 0)', '(i32.const 8)'];

async function tracesOf(body) {
  const text = `(module (memory 1) (func (export "run") (param i32) (result i32) ${body} (i32.add ${X} ${EIGHT})))`;
  const module = binaryen.parseText(text);
  module.setFeatures(binaryen.Features.SIMD128 | binaryen.Features.BulkMemory | binaryen.Features.BulkMemoryOpt);
  const { run, trace } = new WebAssembly.Instance(new WebAssembly.Module(await instrument(module.emitBinary())))
    .exports;
  return [0, 1].map((secret) => {
    trace.value = 0n;
    expect(run(secret)).toBe(secret + 8);
    return trace.value;
  });
}

test.each([
  `(if ${X} (then (nop)))`,
  `(block $out (br_if $out ${X}))`,
  `(block $a (block $b (br_table $a $b ${X})))`,
  `(drop (select ${ZERO} ${EIGHT} ${X}))`,
  `(drop (i64.load8_u offset=4 ${X}))`,
  `(drop (v128.load32_splat ${X}))`,
  `(i32.store ${X} ${ZERO})`,
  `(memory.copy ${X} ${ZERO} ${EIGHT})`,
  `(memory.copy ${ZERO} ${X} ${EIGHT})`,
  `(memory.copy ${ZERO} ${EIGHT} ${X})`,
  `(memory.fill ${X} ${ZERO} ${EIGHT})`,
  `(memory.fill ${ZERO} ${ZERO} ${X})`,
  `(drop (i32.div_u ${X} ${EIGHT}))`,
  `(drop (i64.rem_u (i64.extend_i32_u ${X}) (i64.const 3)))`,
])('the trace shows %s', async (body) => {
  const [zero, one] = await tracesOf(body);
  expect(zero).not.toBe(one);
});

test('the trace does not show what is stored or multiplied', async () => {
  const [zero, one] = await tracesOf(`(i32.store (i32.add ${EIGHT} ${EIGHT}) (i32.mul ${X} ${X}))`);
  expect([zero === one, zero === 0n]).toEqual([true, false]);
});

test('an instruction of unknown timing is refused', async () => {
  await expect(tracesOf(`(drop (f64.sqrt (f64.convert_i32_u ${X})))`)).rejects.toThrow('nothing is known');
});
