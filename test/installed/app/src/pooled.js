import { createPool } from 'veilsig/workers';
import { groupOfOne } from './flow.js';

export async function pooled(options) {
  const { groupKey, openerKey, memberKey, store } = await groupOfOne();
  const pool = await createPool({ size: 2, ...options });
  const signature = await pool.sign(memberKey, 'yes');
  const verdicts = await pool.verifyMany(
    groupKey,
    ['yes', 'no'].map((message) => ({ signature, message })),
  );
  return { verdicts, opened: (await pool.open(openerKey, { store }, signature, 'yes')).name };
}

/** Kills the worker in the middle of an opening, then opens again. */
export async function killed(makeWorker) {
  const { openerKey, memberKey, store } = await groupOfOne();
  const workers = [];
  const pool = await createPool({ size: 1, worker: () => workers[workers.push(makeWorker()) - 1] });
  const signature = await pool.sign(memberKey, 'yes');
  const deadly = { ...store, get: () => workers[0].terminate() };
  const failure = await pool.open(openerKey, { store: deadly }, signature, 'yes').catch((error) => error.message);
  return [failure, (await pool.open(openerKey, { store }, signature, 'yes')).name];
}
