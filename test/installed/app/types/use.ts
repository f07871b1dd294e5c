import { memoryStore } from 'veilsig';
import { cg04 } from 'veilsig/cg04';
import { hdmr18 } from 'veilsig/hdmr18';
import { indexedDbStore } from 'veilsig/stores';
import kernel from 'veilsig/wasm/bls12-381.wasm';
import { createPool } from 'veilsig/workers';

const scheme = await hdmr18({ modules: [kernel] });
const signature = scheme.signer('key').sign('message');
await fetch('/readings', { method: 'POST', body: signature });
new Blob([signature]);

const store = memoryStore();
const pool = await createPool({ worker: () => new Worker('worker.js') });
await fetch('/readings', { method: 'POST', body: await pool.sign('key', 'message') });
(await pool.setup(scheme, { store: indexedDbStore('books') })).openerKey.length;
(await pool.setup(await cg04(), { store, mode: 'full' })).openerKey.length;
// @ts-expect-error: the opener has kept their key
(await pool.setup(await cg04(), { store, opener: 'key' })).openerKey;
// @ts-expect-error: only cg04 has modes
await pool.setup(scheme, { store, mode: 'full' });
// @ts-expect-error: a kernel is not `any`
kernel.length;
