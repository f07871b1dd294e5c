// The page of browser.slow.test.ts.
import { privacyPass } from '../../../src/entries/privacy-pass.js';
import { indexedDbStore } from '../../../src/entries/stores.js';

const { type, issuer } = JSON.parse(new URLSearchParams(location.search).get('settings'));
const store = indexedDbStore('tokens');

globalThis.ready = privacyPass({ type }).then((pp) => ({
  backend: pp.backend,
  store,
  client: pp.client({ issuers: [{ url: issuer, credentials: 'include' }], store, batch: 4 }),
}));
