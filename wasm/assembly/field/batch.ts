import { Scratch } from './scratch';

/**
 * Inverts `count` elements, `stride` bytes apart, in place: one inversion and three products each (Montgomery's trick).
 * A zero stays zero and does not spoil the others. `prefixes` has room for `count` elements.
 */
export function invertAll<F>(first: F, stride: usize, count: i32, prefixes: F): void {
  const running = Scratch.of<F>();
  const factor = Scratch.of<F>();
  running.copy(running.one);
  for (let i = 0; i < count; i++) {
    const a = changetype<F>(changetype<usize>(first) + stride * i);
    const isZero = a.isZero();
    const prefix = Scratch.nth(prefixes, i);
    prefix.copy(running);
    prefix.copyIf(a.zero, isZero);
    a.copyIf(a.one, isZero);
    running.mul(running, a);
  }
  running.invert(running);
  for (let i = count - 1; i >= 0; i--) {
    const a = changetype<F>(changetype<usize>(first) + stride * i);
    factor.copy(a);
    a.mul(running, Scratch.nth(prefixes, i));
    running.mul(running, factor);
  }
}
