// `@cloudflare/privacypass-ts` in each role against ours, over HTTP on loopback.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cloudflare, cloudflareRoles } from '../../../bench/peers/privacypass.js';
import { base64, DIRECTORY, deploy, KITS, posts } from './support.js';

const { AuthorizationHeader, genericBatched, header_to_token, MediaType, WWWAuthenticateHeader } = cloudflare;
const bytesOf = async (message) => new Uint8Array(await message.arrayBuffer());

describe.each(KITS)('type $type', (kit) => {
  const peer = () => cloudflareRoles(kit.type, kit);

  test.each([{}, { bare: true }, { grease: 1, context: 'request' }])(
    'their client, at our issuer and origin %o',
    async (origin) => {
      const { site, issuer, charged } = await deploy(kit, { origin });
      // Their client knows only https.
      const plain = fetch;
      vi.stubGlobal('fetch', (url, init) => plain(url.replace(`https://${issuer.name}`, issuer.url), init));
      onTestFinished(() => vi.unstubAllGlobals());
      const authorization = await header_to_token((await fetch(site.url)).headers.get('www-authenticate'));
      const spend = async () => (await fetch(site.url, { headers: { authorization } })).status;
      expect([await spend(), await spend(), charged]).toEqual([200, 401, [1]]);
    },
  );

  test('their generic batch, at our issuer', async () => {
    const [{ site, issuer, origin, charged }, { client }] = [await deploy(kit), await peer()];
    const [{ challenge, tokenKey }] = WWWAuthenticateHeader.parse((await origin.challenge()).header);
    const clients = [client(), client()];
    const requests = await Promise.all(clients.map((one) => one.createTokenRequest(challenge, tokenKey)));
    const body = new genericBatched.BatchedTokenRequest(
      requests.map((one) => new genericBatched.TokenRequest(one)),
    ).serialize();
    const headers = { 'content-type': MediaType.GENERIC_BATCHED_TOKEN_REQUEST };
    const response = await fetch(`${issuer.url}/request`, { method: 'POST', body, headers });
    expect([response.headers.get('content-type'), charged]).toEqual([MediaType.GENERIC_BATCHED_TOKEN_RESPONSE, [2]]);
    const { tokenResponses } = genericBatched.GenericBatchTokenResponse.deserialize(await bytesOf(response));
    for (const [i, one] of clients.entries()) {
      const authorization = new AuthorizationHeader(await one.finalize(tokenResponses[i].tokenResponse)).toString(true);
      expect((await fetch(site.url, { headers: { authorization } })).status).toBe(200);
    }
  });

  test.each([1, 2])('their issuer, for our client and origin, %i at a time', async (batch) => {
    const [{ site, issuer, clientWith }, theirs] = [await deploy(kit), await peer()];
    const typed = (message, type) => new Response(message.serialize(), { headers: { 'content-type': type } });
    issuer.answer = async (request) => {
      if (request.url.endsWith(DIRECTORY)) {
        const keys = [{ 'token-type': kit.type, 'token-key': base64(theirs.publicKey) }];
        return Response.json({ 'issuer-request-uri': `${issuer.url}/token-request`, 'token-keys': keys });
      }
      const [type, bytes] = [request.headers.get('content-type'), await bytesOf(request)];
      if (type === MediaType.PRIVATE_TOKEN_REQUEST)
        return typed(await theirs.issue(bytes), MediaType.PRIVATE_TOKEN_RESPONSE);
      if (type !== MediaType.GENERIC_BATCHED_TOKEN_REQUEST) return new Response(null, { status: 415 });
      const response = await new genericBatched.Issuer(theirs.issuer).issue(
        genericBatched.BatchedTokenRequest.deserialize(bytes),
      );
      return typed(response, MediaType.GENERIC_BATCHED_TOKEN_RESPONSE);
    };
    const client = clientWith({ batch });
    for (let i = 0; i < batch; i++) expect((await client.fetch(site.url)).status).toBe(200);
    expect(posts(issuer).filter(({ status }) => status === 200)).toHaveLength(1);
  });

  test.each([false, true])('their origin, for our client and issuer, with quotes: %s', async (quoted) => {
    const [{ site, issuer, clientWith }, theirs] = [await deploy(kit), await peer()];
    const challenge = new cloudflare.TokenChallenge(kit.type, issuer.name, new Uint8Array(32).fill(7), [
      'a.example',
      site.name,
    ]);
    site.answer = async ({ headers }) => {
      if (!headers.has('authorization')) {
        const header = new WWWAuthenticateHeader(challenge, theirs.publicKey, 10).toString(quoted);
        return new Response(null, { status: 401, headers: { 'www-authenticate': header } });
      }
      const [{ token }] = AuthorizationHeader.parse(theirs.entry, headers.get('authorization'));
      const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', challenge.serialize()));
      return Response.json([await theirs.verify(token), base64(token.authInput.challengeDigest) === base64(digest)]);
    };
    expect(await (await clientWith({ bare: !quoted }).fetch(site.url)).json()).toEqual([true, true]);
  });
});
