// tpm-daa as the books of the group schemes see it. They keep its seats, bans and log, and revoke by refresh. Their own
// framing stays inside the issuer: the key of each epoch is the format's public key, and a member is known by Q.
import { counter } from '../../../core/bytes.js';
import { fixed, struct } from '../../../core/codec.js';
import type { AnyScheme, Join, Scheme } from '../../../protocols/group/scheme.js';
import { certify, rescale } from '../credential.js';
import type { Group } from '../keys.js';
import { POINT_SIZE } from '../setting.js';
import type { Tools } from '../tools.js';

type Key = { Q: Uint8Array };
type Whole = Required<Scheme<Group, Key, { K: Uint8Array }>>;
type Refreshing = Pick<NonNullable<Whole['revocation']['refresh']>, 'secret' | 'state' | 'reissue'>;

/** The parts that an issuer calls. */
type IssuersHalf = Pick<Whole, 'setting' | 'origin' | 'epoch' | 'keyLayout' | 'certified' | 'identity' | 'tag'> & {
  join: Pick<Join<Group, Key>, 'admit'>;
  revocation: Pick<Whole['revocation'], 'methods' | 'leaked'> & { refresh: Refreshing };
};

export function issuersHalf({ setting, keys }: Tools): AnyScheme {
  const { Fr, Hs, Point } = setting;
  const { secrets } = keys;
  const half: IssuersHalf = {
    setting,
    origin: keys.groupOf,
    epoch: (_origin, _epoch, state) => keys.groupOf(state),
    keyLayout: () => struct({ Q: fixed(POINT_SIZE) }),
    // A leaked f comes without its credential. It is a member's if its Q is in the books, which are asked next.
    certified: () => true,
    identity: (_group, { Q }) => Q,
    tag: (_group, { K }) => K,

    join: {
      // The request's proof has been checked, since that is what finds its invitation.
      admit(secret, _group, _ticket, request) {
        const Q = request.subarray(0, POINT_SIZE);
        const credential = certify(setting, secrets.decode(secret), Point.decode(Q));
        return { identity: Q, credential, record: credential };
      },
    },

    revocation: {
      methods: () => ['refresh'],
      leaked: 'refresh',
      refresh: {
        secret: (first, epoch, seed) =>
          secrets.encode({ ...secrets.decode(first), x: Hs('epoch', first, counter(epoch), seed) }),
        state: keys.publicKey,
        reissue(joined, record, secret) {
          const ratio = Fr.mul(secrets.decode(secret).x, Fr.inv(secrets.decode(joined).x));
          return { credential: rescale(setting, record, ratio) };
        },
      },
    },
  };
  return half as unknown as AnyScheme;
}
