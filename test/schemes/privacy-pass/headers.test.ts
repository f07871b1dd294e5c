import { expect, test } from 'vitest';
import { readAuthorization } from '../../../src/schemes/privacy-pass/headers.js';
import { codeOf, errorOf } from '../../support/basics.js';
import { base64, KITS, NAMES } from './support.js';

const { pp, publicKey, originWith, tokenFor } = KITS[0];
const challenge = pp.challenge({ ...NAMES, context: new Uint8Array(32).fill(0xfb) });
const [C, K] = [base64(challenge), base64(publicKey)];
const GOOD = `PrivateToken challenge="${C}", token-key="${K}", max-age="60"`;
const READ = { challenge, publicKey, maxAge: 60, ...NAMES, context: new Uint8Array(32).fill(0xfb) };

test('the sample needs padding, and has the letters in which the alphabets differ', () => {
  expect(C).toMatch(/-.*=$/);
});

test.each([
  ['as written', GOOD],
  ['bare', GOOD.replaceAll('"', '')],
  ['without padding', GOOD.replace(/=+"(,|$)/g, '"$1')],
  ['in the other alphabet', GOOD.replace(C, C.replaceAll('-', '+').replaceAll('_', '/'))],
  ['in any case and order, with blanks', `, privateTOKEN\tMax-Age = 60 ,, Token-Key\t="${K}",CHALLENGE= "${C}" ,`],
  ['with an escape', GOOD.replace('"AA', '"\\AA')],
  ['with unknown parameters', `${GOOD}, note="a, \\"b\\", challenge=\\"x\\"", other=`],
  ['among other schemes', `Basic realm="a, b", Negotiate abc==, ${GOOD}, Bearer, challenge="AAAA"`],
  ['after a challenge of another type', `PrivateToken challenge="AAU=", token-key="", ${GOOD}`],
])('a challenge is read %s', (_, header) => expect(pp.readChallenges(header)).toEqual([READ]));

test.each([
  ['a parameter twice', `${GOOD}, Challenge="${C}"`],
  ['no challenge', `PrivateToken token-key="${K}"`],
  ['a challenge that is not base64', GOOD.replace('AAE', 'AA E')],
  ['a key that is not base64', GOOD.replace(K, 'a.b')],
  ['text after a quote', GOOD.replace(`${C}"`, `${C}"A`)],
  ['an age that is no number', GOOD.replace('"60"', '-1')],
  ['a challenge that is cut short', GOOD.replace(C, C.slice(0, 20))],
  ['an open quote', `${GOOD}, note="open`],
])('a challenge with %s is dropped, and spoils no other', (_, bad) => {
  expect(pp.readChallenges(bad)).toEqual([]);
  expect(pp.readChallenges(`${GOOD}, ${bad}`)).toEqual([READ]);
});

test('a header is written with padding and quotes, or bare', async () => {
  const { header, challenge } = await originWith().challenge();
  expect(header).toBe(`PrivateToken challenge="${base64(challenge)}", token-key="${K}"`);
  expect((await originWith({ bare: true }).challenge()).header).toBe(header.replaceAll('"', ''));
  const token = await tokenFor(challenge);
  expect(pp.authorization(token)).toBe(`PrivateToken token="${base64(token)}"`);
  expect(pp.authorization(token, { bare: true })).toBe(`PrivateToken token=${base64(token)}`);
});

test.each([
  [null, /no token/],
  ['Bearer token="AAAA"', /no token/],
  ['PrivateToken', /missing/],
  ['PrivateToken token="AA.A"', /not base64/],
  ['PrivateToken token="AAAA', /open quote/],
  ['PrivateToken token=AAAA, Basic a="', /open quote/],
  ['PrivateToken token=AAAA, token=AAAA', /twice/],
  ['PrivateToken token=AAAA, PrivateToken token=AAAA', /several tokens/],
])('Authorization: %s is refused', async (header, reason) => {
  expect(await errorOf(() => readAuthorization(header))).toMatchObject({
    code: 'malformed',
    message: expect.stringMatching(reason),
  });
});

test.each([' ', ',', '""', '\\"', 'a=', '=', 'a ', 'PrivateToken a=b,'])(
  'a header full of %j is read up to the limit, and refused past it',
  async (filler) => {
    for (const start of ['', 'PrivateToken challenge=', 'PrivateToken challenge="']) {
      const header = `${GOOD}, Basic, ${start}`.padEnd(65_536, filler);
      expect(pp.readChallenges(header)).toEqual([READ]);
      expect(await codeOf(() => pp.readChallenges(`${header} `))).toBe('too-large');
    }
  },
);
