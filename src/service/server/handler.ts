import { fail } from '../../core/errors.js';
import { describe, hookOf, integerOf } from '../../core/input.js';
import { optionsOf } from '../../core/known.js';
import { lazily } from '../../core/lazily.js';
import { decodeHeader } from '../../formats/header.js';
import { pastedBytes } from '../../formats/text.js';
import { Wire } from '../../formats/wire.js';
import { readCurrent } from '../../protocols/group/formats.js';
import { sharingWith } from '../../protocols/http/cors.js';
import { type Answer, answerTo, logger, ours, refusal, responseOf } from '../../protocols/http/server.js';
import { storeOf } from '../../stores/store.js';
import type { Handler, HandlerOptions } from '../api.js';
import { NO_RECORDS } from '../exchange.js';
import { DAY_MS, policyOf } from '../policy.js';
import { enrolmentRoutes } from './enrolment.js';
import { Mailbox } from './mailbox.js';
import { postingRoutes } from './posting.js';
import { openSite } from './site.js';

const HOOKS = ['enrol', 'screen', 'onMessage', 'onError'] as const;
const OPTIONS = [
  ...HOOKS,
  ...'groupKey store messages policy issuerKey pool keepDays mostWaiting origins backend modules'.split(' '),
];
const NEED_ISSUER = ['POST invitations', 'POST joins', 'POST refreshes'];

type Routes = Record<string, (request: Request, url: URL) => Promise<Answer>>;

/** Makes a `membership` group's service. It loads on first use, so it can be made where a module starts. */
export function handler(given: HandlerOptions): Handler {
  const options = { ...optionsOf(given, OPTIONS) };
  for (const name of HOOKS) hookOf(options[name], name);
  const { issuerKey, enrol, pool, backend, modules, keepDays, onError = logger() } = options;
  if (pool !== undefined && typeof pool?.checkMany !== 'function')
    fail('invalid-argument', `pool must be from await createPool(), not ${describe(pool)}`);
  if (enrol && issuerKey === undefined) fail('invalid-argument', 'enrol needs issuerKey');
  const [store, policy] = [storeOf(options.store), policyOf(options.policy)];
  const mostWaiting = integerOf(options.mostWaiting ?? 1024, 'mostWaiting', 1);
  const sharing = sharingWith(options.origins, 'origins');
  const keptMs = keepDays === undefined ? undefined : integerOf(keepDays, 'keepDays', 1, 36_500) * DAY_MS;
  if (keptMs !== undefined && !Number.isFinite(policy.lengthMs)) {
    fail('invalid-argument', 'keepDays must go with a period that ends, or a deleted message would free its slot');
  }
  const groupKey = pastedBytes(options.groupKey, 'group key', 'group-key').slice();
  const wire = new Wire('membership', decodeHeader(groupKey).suite);
  const { gpk } = readCurrent(wire, groupKey).view;
  if (issuerKey !== undefined && typeof issuerKey !== 'function') wire.readKey('issuer-key', issuerKey);
  const mailbox = new Mailbox(wire, options.messages ?? given.store, gpk, policy, keptMs);

  const opened = lazily(async () => {
    const site = await openSite(groupKey, store, { pool, backend, modules });
    const enrolment = issuerKey === undefined ? {} : enrolmentRoutes(site, store, issuerKey, enrol);
    return { site, routes: { ...postingRoutes(site, mailbox, policy, options), ...enrolment } as Routes };
  });

  let inProgress = 0;
  async function answer(request: Request): Promise<Answer> {
    if (request.method === 'OPTIONS') return { status: 204 };
    if (inProgress >= mostWaiting) fail('busy', 'too many requests are waiting');
    inProgress++;
    try {
      const url = new URL(request.url);
      const name = `${request.method} ${url.pathname.split('/').at(-1)}`;
      const route = (await ours(opened)).routes[name];
      if (route) return await route(request, url);
      return refusal(
        404,
        'unavailable',
        NEED_ISSUER.includes(name) ? 'this server has no issuer key' : 'there is no such route',
      );
    } finally {
      inProgress--;
    }
  }

  const handle = async (request: Request): Promise<Response> =>
    responseOf(await answer(request).catch((error) => answerTo(error, onError)), sharing(request));

  return Object.assign(handle, {
    async revision() {
      const [{ current }] = await Promise.all([
        (await opened()).site.since(NO_RECORDS),
        mailbox.get(`probe.${'0'.repeat(64)}`),
      ]);
      return current.view.revision;
    },
    messages(listed) {
      const { period } = optionsOf(listed, ['period']);
      if (period !== undefined && (typeof period !== 'string' || !/^[\w-]{1,13}$/.test(period))) {
        fail('invalid-argument', `period must be as a message has it, such as ${policy.periodAt(Date.now())}`);
      }
      return mailbox.list(period);
    },
    message: (id) => mailbox.get(String(id)),
  } satisfies Pick<Handler, 'revision' | 'messages' | 'message'>);
}
