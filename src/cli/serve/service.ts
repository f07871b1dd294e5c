// The handler on a group's folder, with a health route.
import { join } from 'node:path';
import { answerTo, ours, responseOf } from '../../protocols/http/server.js';
import type { HandlerOptions, Policy } from '../../service/api.js';
import { handler } from '../../service/server/handler.js';
import type { Pool } from '../../workers/api.js';
import { explain } from '../errors.js';
import { readValue } from '../files/read.js';
import { expectWritable } from '../files/write.js';
import { expectGroup, withGroup } from '../group/folder.js';
import { FILES } from '../group/layout.js';
import { expectMarked } from '../group/marks.js';
import { type Connection, openStore } from '../group/stores.js';
import { membershipOf } from '../membership.js';
import { note } from '../terminal.js';
import { policyIn } from './policy.js';
import { watchStores } from './watch.js';

const REPEATED_AFTER_MS = 10_000;

export interface ServiceOptions extends Pick<HandlerOptions, 'origins' | 'keepDays'> {
  policy: Policy;
  postingOnly?: boolean;
  pool: Pool;
  /** Gets what must end the server. */
  onLoss(error: Error): void;
  /** Gets each store, to close it in the end. */
  onOpen(connection: Connection): void;
}

export interface Service {
  policy: Policy;
  /** Makes the policy that of later starts. */
  savePolicy(): Promise<void>;
  answer(request: Request, route: string): Promise<Response>;
  /** Throws unless it could accept a message. */
  revision(): Promise<number>;
}

/** A line for each failed request would be an access log. */
function failureLog(): (error: unknown) => void {
  let due = 0;
  return (error) => {
    if (performance.now() < due) return;
    due = performance.now() + REPEATED_AFTER_MS;
    note(`warning: ${explain(error)}`);
  };
}

export async function openService(dir: string, options: ServiceOptions): Promise<Service> {
  const { postingOnly, pool, onLoss, onOpen, ...settings } = options;
  expectGroup(dir);
  const groupKey = await readValue(join(dir, FILES.groupKey), 'group-key');
  await membershipOf(groupKey, 'service');
  if (!postingOnly) {
    await expectWritable(join(dir, FILES.mark));
    await withGroup(dir, (group) => group.expectCurrent());
  }
  async function open(part: 'books' | 'messages') {
    const connection = await openStore(dir, part);
    onOpen(connection);
    return connection.store;
  }
  const [store, messages] = [await open('books'), await open('messages')];
  const [watch, onError] = [watchStores(dir, store, onLoss), failureLog()];
  await expectMarked(dir, store);
  const { policy, save: savePolicy } = await policyIn(messages, groupKey, settings.policy);

  const handle = handler({
    ...{ ...settings, policy, groupKey, store, messages, onError },
    issuerKey: postingOnly ? undefined : () => readValue(join(dir, FILES.issuerKey), 'issuer-key'),
    // Every message passes through here before it is kept, so one check serves a whole batch.
    pool: {
      size: pool.size,
      checkMany: async (...batch) => (await Promise.all([pool.checkMany(...batch), watch.check()]))[0],
    },
  });
  const revision = (): Promise<number> => watch.check().then(handle.revision);
  await revision();
  await pool.checkMany(groupKey, []); // a worker that cannot start fails the command, and not the first message

  async function answer(request: Request, route: string): Promise<Response> {
    if (route === 'health') return responseOf({ body: { revision: await ours(revision) } });
    if (request.method !== 'POST' || (route !== 'joins' && route !== 'refreshes')) return handle(request);
    await ours(watch.check);
    const response = await handle(request);
    // The member gets the credential only once its loss from the books would show.
    if (route === 'joins' && response.ok) await ours(watch.mark);
    return response;
  }

  return {
    ...{ policy, savePolicy, revision },
    answer: (request, route) => answer(request, route).catch((error) => responseOf(answerTo(error, onError))),
  };
}
