// Three members use the service at an address, all at once. Then come a retry, a bad body and a preflight.
import { memoryStore } from 'veilsig';
import { client } from 'veilsig/service';
import { policy } from './policy.js';

const url = process.argv[2];
let lastPost;

async function member(name, text) {
  function send(to, init) {
    if (to.endsWith('/messages')) lastPost = init;
    return fetch(to, to.endsWith('/invitations') ? { ...init, headers: { ...init.headers, 'x-user': name } } : init);
  }
  const me = client(url, { store: memoryStore(), opener: 'nobody', policy, pauseMs: 0, fetch: send });
  await me.join({ recoveryKey: await me.recoveryKeygen() });
  const posts = await Promise.allSettled([text, 'b', 'c'].map((one) => me.post(one)));
  return posts.map(({ value, reason }) => value?.status ?? reason.code).sort();
}

const posts = await Promise.all([member('ann', 'a'), member('bob', '“é” 😀'), member('cy', '"'.repeat(2 ** 20))]);
const ask = (init) => fetch(`${url}/messages`, init);
const preflight = await ask({ method: 'OPTIONS', headers: { origin: 'https://app.example' } });
const lists = await Promise.all([1, 2, 3].map(async () => (await (await fetch(`${url}/spent-tags`)).json()).ever));
console.log(
  JSON.stringify({
    posts,
    listed: lists.map((tags) => tags.length),
    retry: (await ask(lastPost)).status,
    bad: (await (await ask({ ...lastPost, body: '{' })).json()).code,
    allowed: preflight.headers.get('access-control-allow-origin'),
  }),
);
