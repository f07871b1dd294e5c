import { expect, test } from 'vitest';
import { keyOf } from '../../src/core/bytes.js';
import { recent } from '../../src/core/recent.js';

const bytes = (...values) => Uint8Array.from(values);

test('recent forgets the inputs that have gone unused for longest', () => {
  const made = [];
  const get = recent(([first]) => made.push(first), 2);
  for (const value of [1, 2, 1, 3, 1, 2, 3]) get(bytes(value));
  expect(made).toEqual([1, 2, 3, 2, 3]);
});

test('recent tells inputs apart by their bounds, and keeps its own copy of them', () => {
  let count = 0;
  const get = recent(() => count++);
  const reused = bytes(1, 2);
  const first = [get(reused), get(bytes(1), bytes(2)), get(bytes(1, 2), bytes())];
  reused[1] = 3;
  expect([...first, get(reused), get(bytes(1, 2))]).toEqual([0, 1, 2, 3, 0]);
});

test('recent remembers no failure', () => {
  const get = recent(([first]) => (first ? first : expect.unreachable()), 1);
  expect(get(bytes(1))).toBe(1);
  for (const _ of [1, 2]) expect(() => get(bytes(0))).toThrow();
  expect(get(bytes(1))).toBe(1);
});

test('keyOf gives different bytes different keys, at any length', () => {
  const all = [bytes(), bytes(0), bytes(0, 0), ...Array.from({ length: 255 }, (_, i) => bytes(i + 1))];
  for (const length of [4096, 4097, 1e6]) all.push(new Uint8Array(length).fill(48), new Uint8Array(length));
  expect(new Set(all.map(keyOf)).size).toBe(all.length);
});
