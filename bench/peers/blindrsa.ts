// RFC 9474's signer on @cloudflare/blindrsa-ts. Its faster path needs raw RSA, which only Cloudflare Workers have.
import { RSABSSA } from '@cloudflare/blindrsa-ts';

export async function blindRsaSigner(pkcs8: BufferSource): Promise<(blindedMsg: Uint8Array) => Promise<Uint8Array>> {
  const suite = RSABSSA.SHA384.PSS.Randomized();
  const key = await crypto.subtle.importKey('pkcs8', pkcs8, { name: 'RSA-PSS', hash: 'SHA-384' }, true, ['sign']);
  return (blindedMsg) => suite.blindSign(key, blindedMsg);
}
