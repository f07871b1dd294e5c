// The opening authority: the only holder of the opener key. It only reads the store, and has a token of its own.
import type { FastifyInstance } from 'fastify';
import { type Store, toText } from 'veilsig';
import { xsgs } from 'veilsig/xsgs';
import { bodyOf, createApp, ENCODED, requireToken, TEXT } from './http.js';
import type { Filed } from './rule.js';

export async function createAuthority(
  openerKey: string,
  store: Pick<Store, 'get' | 'list'>,
  token: string,
): Promise<FastifyInstance> {
  const opener = (await xsgs()).opener(openerKey, { store });
  return createApp().post<{ Body: Filed }>(
    '/openings',
    { onRequest: requireToken(token), schema: bodyOf({ scope: TEXT, message: TEXT, signature: ENCODED }) },
    async ({ body: { scope, message, signature } }) => {
      const { name, identity, proof } = await opener.open(signature, message, { scope });
      return { name, identity, proof: toText(proof) };
    },
  );
}
