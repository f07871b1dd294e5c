import { afterEach, describe, expect, test, vi } from 'vitest';
import { privacyPass } from '../../../src/entries/privacy-pass.js';
import samples from '../../frozen/privacy-pass.json' with { type: 'json' };
import { BACKENDS, codeOf, hex } from '../../support/basics.js';
import { storeFromHex } from '../../support/group.js';
import { KITS, NAMES } from './support.js';

afterEach(() => vi.useRealTimers());

describe.each(samples)('frozen values of type $type mean what they meant', (sample) => {
  const { type, values: v } = sample;
  const { pp, key, secretKey, publicKey, originWith } = KITS[type - 1];

  test.each(BACKENDS)('keys, states and tokens, on %s', async (backend) => {
    const pp = await privacyPass({ type, backend });
    expect([pp.publicKey(secretKey), hex(pp.challenge(NAMES))]).toEqual([publicKey, v.challenge]);
    const responses = [
      v.response,
      await pp.issuer([secretKey]).issue(v.request),
      pp.splitResponses(v.generic, v.genericResponse)[0],
    ];
    for (const response of responses) expect(hex(pp.finalize(v.state, response))).toBe(v.token);
    const tokens = [v.token, ...(type === 1 ? pp.finalizeAmortized(v.amortizedState, v.amortizedResponse) : [])];
    for (const token of tokens) expect(pp.verify(key, token, v.challenge)).toBe(true);
  });

  test("an origin's store", async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: sample.now });
    const store = await storeFromHex(sample.origin);
    const redeem = (context) => originWith({ store, context }).redeem(sample.spent[context], { bind: 'network' });
    for (const context of Object.keys(sample.spent)) expect(await codeOf(() => redeem(context))).toBe('duplicate');
    vi.setSystemTime(sample.now + 86_400_000);
    expect(await codeOf(() => redeem('none'))).toBe('stale-key');
  });

  test("a client's store", async () => {
    const guarded = originWith().guard(() => new Response());
    const client = pp.client({
      issuers: [NAMES.issuerName],
      store: await storeFromHex(sample.client),
      perHour: 2,
      fetch: guarded,
    });
    expect((await client.fetch('https://origin.example')).status).toBe(200);
    expect(await codeOf(() => client.fetch('https://origin.example'))).toBe('quota');
  });
});
