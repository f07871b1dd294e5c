// A request of any of the three kinds, as work that is counted before it is done.
import { type Bytes, concat } from '../../../core/bytes.js';
import { fail, VeilsigError } from '../../../core/errors.js';
import { Pacer } from '../../../core/task.js';
import { type Term, unexpired } from '../keyring.js';
import type { Signer } from '../token-type.js';
import {
  AmortizedRequest,
  AmortizedResponse,
  type Batch,
  GenericRequest,
  GenericResponse,
  type Order,
  type Reply,
  SingleRequest,
  type Type,
} from '../wire.js';

export type IssuerKey = Signer & Term & { type: Type };

export interface Job {
  /** The tokens that it asks of keys that the issuer has. */
  count: number;
  /** `refused` counts the items of a generic batch that got no token. */
  run(): Promise<{ response: Bytes; issued: number; refused: number }>;
}

function sign(key: Signer, { blinded }: Order): Bytes {
  const { evaluated, proof } = key.sign(blinded);
  return concat(evaluated[0], proof);
}

function genericJob(orders: Order[], keys: (IssuerKey | undefined)[]): Job {
  function replyTo(order: Order, key: IssuerKey | undefined): Reply {
    try {
      return key && { type: order.type, response: sign(key, order) };
    } catch (error) {
      if (error instanceof VeilsigError && error.code === 'malformed') return undefined;
      throw error;
    }
  }
  return {
    count: keys.filter(Boolean).length,
    async run() {
      const [pacer, replies] = [new Pacer(), [] as Reply[]];
      for (const [i, order] of orders.entries()) {
        await pacer.breathe();
        replies.push(replyTo(order, keys[i]));
      }
      const issued = replies.filter(Boolean).length;
      return { response: GenericResponse.encode(replies), issued, refused: orders.length - issued };
    },
  };
}

export function jobOf(ring: IssuerKey[], request: Uint8Array, batch: Batch | undefined, limit: number): Job {
  const live = unexpired(ring);
  const keyFor = ({ type, keyByte }: Order) => live.find((key) => key.type === type && key.keyId[31] === keyByte);
  const expectAllowed = ({ length }: unknown[]): void => {
    if (length <= limit) return;
    const why = limit === 1 ? ', which is the default without admit' : '';
    fail('too-large', `the batch asks for ${length} tokens, and the issuer's mostTokens is ${limit}${why}`);
  };
  if (batch === 'generic') {
    const orders = GenericRequest.decode(request);
    expectAllowed(orders);
    return genericJob(orders, orders.map(keyFor));
  }
  const order = (batch ? AmortizedRequest : SingleRequest).decode(request);
  expectAllowed(order.blinded);
  const [key, count] = [keyFor(order), order.blinded.length];
  if (!key) {
    const cause = 'it has ended, or the client holds another key or another form of it';
    fail('stale-key', `the issuer has no key of type ${order.type} whose id ends in byte ${order.keyByte}: ${cause}`);
  }
  const respond = (): Bytes => (batch ? AmortizedResponse.encode(key.sign(order.blinded)) : sign(key, order));
  return { count, run: async () => ({ response: respond(), issued: count, refused: 0 }) };
}
