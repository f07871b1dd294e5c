import { expect, test } from 'vitest';
import { cstt06 } from '../../src/entries/cstt06.js';
import { ecdaa } from '../../src/entries/ecdaa.js';
import { fromText, memoryStore } from '../../src/entries/index.js';
import { redeem, spend } from '../../src/entries/quota.js';
import samples from '../frozen/quota.json' with { type: 'json' };
import { codeOf } from '../support/basics.js';
import { contentsOf } from '../support/group.js';

const FACTORIES = { ecdaa, cstt06: () => cstt06({ bits: 2048 }) };

test.each(Object.keys(FACTORIES))('frozen tickets and slot records of %s mean what they meant', async (name) => {
  const { groupKey, memberKey, scope, limit, tickets, records } = samples[name];
  const scheme = await FACTORIES[name]();
  const [signer, verifier] = [scheme.signer(memberKey), scheme.verifier(groupKey)];
  const frozen = new Map(Object.entries(records).map(([key, text]) => [key, fromText(text)]));
  const [thawed, rebuilt] = [memoryStore(), memoryStore()];
  for (const [key, value] of frozen) {
    await thawed.add(key, value);
    if (key.startsWith('quota/draw/')) await rebuilt.add(key, value);
  }
  for (const [message, ticket] of Object.entries(tickets)) {
    const rule = { scope, limit, store: thawed };
    expect(await codeOf(() => redeem(verifier, ticket, message, rule))).toBe('duplicate');
    expect((await spend(signer, message, rule)).subarray(0, 8)).toEqual(fromText(ticket).subarray(0, 8));
    await spend(signer, message, { ...rule, store: rebuilt });
    await redeem(verifier, ticket, message, { ...rule, store: rebuilt });
  }
  expect(await contentsOf(rebuilt)).toEqual(frozen);
  expect(await codeOf(() => spend(signer, 'one more', { scope, limit, store: thawed }))).toBe('quota');
});
