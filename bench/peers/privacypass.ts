// @cloudflare/privacypass-ts at its best: on noble and not sjcl, with its issuer's keys imported once.
import type { Token } from '@cloudflare/privacypass-ts';
import { Oprf } from '@cloudflare/voprf-ts';
import { CryptoNoble } from '@cloudflare/voprf-ts/crypto-noble';
import type { Bytes } from '../../src/entries/index.js';

// It takes its group when it loads.
Oprf.Crypto = CryptoNoble;
export const cloudflare = await import('@cloudflare/privacypass-ts');
const { privateVerif, publicVerif, TOKEN_TYPES } = cloudflare;

type Keys = { secretKey: Bytes; publicKey: Bytes };

function type1({ secretKey, publicKey }: Keys) {
  const issuer = new privateVerif.Issuer('issuer', secretKey, publicKey);
  return {
    ...{ issuer, publicKey, entry: TOKEN_TYPES.VOPRF },
    client: () => new privateVerif.Client(),
    issue: (request: Bytes) => issuer.issue(privateVerif.TokenRequest.deserialize(request)),
    verify: (token: Token) => issuer.verify(token),
  };
}

async function type2({ secretKey, publicKey }: Keys) {
  const [entry, mode] = [TOKEN_TYPES.BLIND_RSA, publicVerif.BlindRSAMode.PSS];
  const spki = new Uint8Array(publicVerif.convertRSASSAPSSToEnc(publicKey));
  const secret = await crypto.subtle.importKey('pkcs8', secretKey, entry.rsaParams, true, ['sign']);
  const open = await crypto.subtle.importKey('spki', spki, entry.rsaParams, true, ['verify']);
  const [issuer, origin] = [new publicVerif.Issuer(mode, 'issuer', secret, open), new publicVerif.Origin(mode)];
  return {
    ...{ issuer, entry, publicKey: await publicVerif.getPublicKeyBytes(open) },
    client: () => new publicVerif.Client(mode),
    issue: (request: Bytes) => issuer.issue(publicVerif.TokenRequest.deserialize(entry, request)),
    verify: (token: Token) => origin.verify(token, open),
  };
}

export const cloudflareRoles = async (type: 1 | 2, keys: Keys) => (type === 1 ? type1(keys) : type2(keys));
