import { expect, onTestFinished, test, vi } from 'vitest';
import { memoryStore } from '../../../src/entries/index.js';
import { codeOf } from '../../support/basics.js';
import { KITS, NAMES } from './support.js';

test.each(KITS)(
  'type $type: without wasm a client falls back, and whoever holds the secret key refuses to',
  async (kit) => {
    const { type, key, secretKey, publicKey, challenge, issuer } = kit;
    vi.resetModules();
    vi.spyOn(WebAssembly, 'compile').mockRejectedValue(new Error('refused by the policy'));
    onTestFinished(() => vi.restoreAllMocks() && vi.resetModules());
    const pp = await (await import('../../../src/entries/privacy-pass.js')).privacyPass({ type });
    const { request, state } = pp.request(challenge, publicKey);
    const token = pp.finalize(state, await issuer.issue(request));
    expect([pp.backend, kit.pp.verify(key, token, challenge)]).toEqual(['js', true]);
    expect(await codeOf(() => pp.issuer([secretKey]))).toBe('unavailable');
    const checks = [
      () => pp.verify(key, token, challenge),
      () =>
        pp
          .origin({ ...NAMES, keys: [key], store: memoryStore() })
          .redeem(pp.authorization(token))
          .then(() => true),
    ];
    for (const check of checks)
      expect(await (type === 1 ? codeOf(check) : check())).toBe(type === 1 ? 'unavailable' : true);
  },
);
