// The four steps of each Privacy Pass token type, from bytes to bytes, against @cloudflare/privacypass-ts.
import type { Bytes } from '../../src/entries/index.js';
import { type PassIssuer, type PrivacyPass, privacyPass } from '../../src/entries/privacy-pass.js';
import { type Case, type Contender, contender, perBackend } from '../suite/case.js';

const PEER = 'privacypass-ts';

/** A key, a challenge, and one request that is under way. */
async function fixtureOf(type: 1 | 2) {
  const pp = await privacyPass({ type });
  const keys = await pp.keygen();
  const key = type === 1 ? keys.secretKey : keys.publicKey;
  const challenge = pp.challenge({ issuerName: 'issuer.example', origins: ['origin.example'] });
  // With the backend named, these run also where there is no wasm.
  const checker = await privacyPass({ type, backend: pp.backend });
  const issuer = checker.issuer([keys.secretKey]);
  const isValid = (token: Uint8Array): boolean => checker.verify(key, token, challenge);
  const { request, state } = pp.request(challenge, keys.publicKey);
  const response = await issuer.issue(request);
  const answers = (given: Uint8Array): boolean => isValid(pp.finalize(state, given));
  return {
    type,
    ...keys,
    key,
    challenge,
    issuer,
    isValid,
    answers,
    request,
    state,
    response,
    token: pp.finalize(state, response),
  };
}

type Fixture = Awaited<ReturnType<typeof fixtureOf>>;
type Steps = Record<'request' | 'issue' | 'finalize' | 'verify', Contender>;

const ours = (name: string, pp: PrivacyPass, issuer: PassIssuer, f: Fixture): Steps => ({
  request: contender({
    name,
    run: () => pp.request(f.challenge, f.publicKey),
    check: async ({ request, state }) => f.isValid(pp.finalize(state, await f.issuer.issue(request))),
  }),
  issue: contender({ name, run: () => issuer.issue(f.request), check: f.answers }),
  finalize: contender({ name, run: () => pp.finalize(f.state, f.response), check: f.isValid }),
  verify: contender({ name, run: () => pp.verify(f.key, f.token, f.challenge), check: (valid) => valid }),
});

async function theirs(f: Fixture): Promise<Steps> {
  const { cloudflare, cloudflareRoles } = await import('../peers/privacypass.js');
  const roles = await cloudflareRoles(f.type, f);
  const challenge = cloudflare.TokenChallenge.deserialize(f.challenge);
  async function begin() {
    const client = roles.client();
    return { client, request: (await client.createTokenRequest(challenge, f.publicKey)).serialize() };
  }
  // Its client forgets the request when it finalizes, so a copy does that.
  async function finish(client: object, response: Bytes): Promise<Uint8Array> {
    const copy = Object.assign(roles.client(), client);
    return (await copy.finalize(copy.deserializeTokenResponse(response) as never)).serialize();
  }
  const begun = await begin();
  const response = await f.issuer.issue(begun.request);
  return {
    request: contender({
      name: PEER,
      run: begin,
      check: async ({ client, request }) => f.isValid(await finish(client, await f.issuer.issue(request))),
    }),
    issue: contender({ name: PEER, run: async () => (await roles.issue(f.request)).serialize(), check: f.answers }),
    finalize: contender({ name: PEER, run: () => finish(begun.client, response), check: f.isValid }),
    verify: contender({
      name: PEER,
      run: () => roles.verify(cloudflare.Token.deserialize(roles.entry, f.token)),
      check: (valid) => valid,
    }),
  };
}

const stepCase = (type: 1 | 2, step: keyof Steps, atLeast?: number): Case => ({
  name: `privacyPass/${step}`,
  suite: type === 1 ? 'p384' : 'rsa-2048',
  goals: atLeast ? [{ peer: PEER, atLeast }] : [],
  slow: type === 2 && step === 'issue',
  async prepare(backends) {
    const f = await fixtureOf(type);
    const own = await perBackend(backends, async (backend) => {
      const pp = await privacyPass({ type, backend });
      return ours(backend, pp, pp.issuer([f.secretKey]), f)[step];
    });
    // The peer needs WebCrypto, which a page has only in a secure context.
    return crypto.subtle ? [...own, (await theirs(f))[step]] : own;
  },
});

export const PRIVACY_PASS_CASES: Case[] = (['request', 'issue', 'finalize', 'verify'] as const).flatMap((step) => [
  stepCase(1, step, 10),
  stepCase(2, step, step === 'request' || step === 'issue' ? 30 : undefined),
]);
