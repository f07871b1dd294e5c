import { expect, test } from 'vitest';
import { memoryStore } from '../../src/entries/index.js';
import { describeStore } from '../support/store-contract.js';

describeStore('memoryStore', () => Array(2).fill(memoryStore()));

test('two memory stores share nothing', async () => {
  await memoryStore().add('k', Uint8Array.of(1));
  expect(await memoryStore().get('k')).toBeUndefined();
});
