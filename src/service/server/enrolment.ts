// The routes that need the issuer's key, and know a member by name.
import { hexToBytes } from '@noble/hashes/utils.js';
import { equalBytes } from '../../core/bytes.js';
import { fail, VeilsigError } from '../../core/errors.js';
import { lazily } from '../../core/lazily.js';
import { toText } from '../../formats/text.js';
import { nameOf } from '../../protocols/group/arguments.js';
import { IssuerKey, RefreshMessage } from '../../protocols/group/formats.js';
import { ANSWERED, createIssuer, RETURNS, type Returns } from '../../protocols/group/roles/issuer.js';
import { type Answer, jsonOf, ours, refusal, textIn } from '../../protocols/http/server.js';
import type { Store } from '../../stores/store.js';
import type { HandlerOptions } from '../api.js';
import { deviceProofs } from '../exchange.js';
import { HOUR_MS } from '../policy.js';
import type { Site } from './site.js';

const MOST_BYTES = 8192;
const INVITATION_MS = 7 * 24 * HOUR_MS;

const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof VeilsigError && codes.includes(error.code);

export function enrolmentRoutes(
  site: Site,
  store: Store,
  issuerKey: NonNullable<HandlerOptions['issuerKey']>,
  enrol: HandlerOptions['enrol'],
) {
  const { protocol, setting, origin } = site;
  const proofs = deviceProofs(setting);

  const load = () =>
    ours(async () => {
      const key = typeof issuerKey === 'function' ? await issuerKey() : issuerKey;
      if (!equalBytes(IssuerKey.decode(setting.wire.readKey('issuer-key', key)).gpk, site.gpk)) {
        fail('wrong-group', 'issuerKey is for another group than groupKey');
      }
      const issuer = createIssuer(protocol, key, { store }) as ReturnType<typeof createIssuer> & Returns;
      await issuer.revision();
      return issuer;
    });
  let loaded = lazily(load);

  /** Runs work with the current issuer, whose key is read again if a rotation has ended it. */
  async function asIssuer<T>(work: (issuer: Awaited<ReturnType<typeof load>>) => Promise<T>): Promise<T> {
    const used = loaded;
    const issuer = await used();
    try {
      return await work(issuer);
    } catch (error) {
      if (
        !hasCode(error, 'stale-key') ||
        (await issuer.revision().then(
          () => true,
          () => false,
        ))
      )
        throw error;
      if (loaded === used) loaded = lazily(load);
      return work(await loaded());
    }
  }

  return {
    async 'POST invitations'(request: Request): Promise<Answer> {
      await jsonOf(request, MOST_BYTES);
      if (!enrol) return refusal(403, 'invitation', 'this service admits members by invitation only');
      const applicant = await ours(() => enrol(request));
      if (!applicant) return refusal(403, 'invitation', 'this request is from nobody who may enrol: log in first');
      const { name, attributes } = applicant;
      return {
        body: {
          invitation: toText(await asIssuer((issuer) => issuer.invite(name, { attributes, ttlMs: INVITATION_MS }))),
        },
      };
    },

    async 'POST joins'(request: Request): Promise<Answer> {
      const body = await jsonOf(request, MOST_BYTES);
      const [asked, name] = [textIn(body, 'request'), body.name === undefined ? undefined : nameOf(body.name)];
      const { returning, response } = await asIssuer(async (issuer) => {
        try {
          return { returning: await issuer[RETURNS](asked), response: await issuer.issue(asked) };
        } catch (error) {
          // A join whose response was lost holds the name's seat, also once its invitation has expired.
          const earlier = name && hasCode(error, 'invitation') && (await issuer[ANSWERED](name, asked));
          if (earlier) return earlier;
          throw error;
        }
      });
      return { body: { returning, response: toText(response) } };
    },

    async 'POST refreshes'(request: Request): Promise<Answer> {
      const body = await jsonOf(request, MOST_BYTES);
      const [name, proof] = [nameOf(body.name), textIn(body, 'proof')];
      if (!/^([0-9a-f]{2})+$/.test(proof)) fail('malformed', 'proof must be in hex');
      const device = protocol.device(origin, proofs.check(origin, name, hexToBytes(proof)));
      const refresh = await asIssuer((issuer) => issuer.refresh(name)).catch((error) => {
        if (!hasCode(error, 'revoked', 'unknown-member')) throw error;
      });
      // Anyone can make a proof, so the refusal is the same whether or not the name is a member.
      const isOwn =
        refresh && equalBytes(RefreshMessage.decode(setting.wire.readMessage('refresh', refresh)).identity, device);
      return isOwn
        ? { body: { refresh: toText(refresh) } }
        : refusal(403, 'revoked', 'this device is not that of a live member');
    },
  };
}
