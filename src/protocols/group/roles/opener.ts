import { equalBytes, toHex, utf8 } from '../../../core/bytes.js';
import { attempt, fail } from '../../../core/errors.js';
import { each } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import { lazily } from '../../../core/lazily.js';
import { Pacer, TASK_OPTIONS, type Task } from '../../../core/task.js';
import { type ReadableStore, readableStoreOf } from '../../../stores/store.js';
import type { Opener, Trustee } from '../api.js';
import { blaming } from '../blaming.js';
import { OpenerKey, OpeningProof } from '../formats.js';
import { type AnyContext, bookkeeping, type GroupProtocol } from '../protocol.js';
import type { Claim, Gpk, Opening, Sharing } from '../scheme.js';
import { authentic } from '../signatures.js';
import { agreedSeal, expectOpenerOf } from './opener-key.js';

const MOST_SHARES = 256;

const unknownSigner = (): never =>
  fail('unknown-member', "the signature verifies, but matches no member in this store's registry");

/** A signature that verifies in its own epoch. */
interface Case {
  readonly group: Gpk;
  readonly signature: unknown;
  readonly claim: Omit<Claim, 'name'>;
  /** Names the signer, with the opener's secret or what stands in for it. */
  name(secret: Uint8Array): ReturnType<Opener['open']>;
}

type AnyOpening = Opening<Gpk, unknown>;
type Parts = AnyOpening & Sharing<Gpk, unknown>;
type Reading = { store: ReadableStore };

/** Reads an opener's or a trustee's key, and returns its secret with what takes up a case. */
function examiner(protocol: GroupProtocol, opening: AnyOpening, fields: Uint8Array, options?: Reading) {
  const { scheme, wire } = protocol;
  const { books, access, secret: own } = OpenerKey.decode(fields);
  const store = readableStoreOf(optionsOf(options, ['store']).store);
  const keys = scheme.ownOpenerKey;
  const opened = lazily(async () => {
    const { openRegistry, Scanner } = await bookkeeping();
    const sealFor = (exchange: Uint8Array): Uint8Array => (keys ? agreedSeal(keys.setting, access, exchange) : access);
    const registry = await openRegistry(scheme.setting, store, books, sealFor);
    if (keys) expectOpenerOf(protocol.origin(registry.gpk), keys, books, access);
    return { ...registry, scanner: new Scanner(registry.entries) };
  });

  async function examine(value: unknown, message: unknown, given?: AnyContext & Task): Promise<Case> {
    const binding = protocol.binding(undefined, message, given, [...protocol.terms, ...TASK_OPTIONS]);
    const { epoch, fields } = protocol.signature(value);
    const pacer = new Pacer(given);
    const { gpk, log, entries, scanner } = await opened();
    if (epoch > log.history.epoch) await log.catchUp(pacer);
    const state = log.history.stateOf(epoch, 'signature');
    const group = protocol.group({ gpk, epoch, state });
    const signature = authentic(protocol, group, fields, binding);

    async function name(secret: Uint8Array): ReturnType<Opener['open']> {
      const found = await ('index' in opening
        ? entries.get(entries.hidden(opening.index(secret, group, signature)))
        : scanner.find((count) => opening.search(group, signature, count), opening.blockSize, pacer));
      const { name, identity, value: entry } = found ?? unknownSigner();
      const claim = { ...binding, name: utf8(name), signature: fields };
      const proof = opening.prove(secret, group, signature, entry, claim);
      // The issuer writes the registry, so an entry counts only if it would convince a judge.
      const proven = attempt(() => opening.judge(group, signature, proof, claim));
      if (!proven || !equalBytes(protocol.identity(group, proven), identity)) unknownSigner();
      const written = wire.write('opening-proof', OpeningProof.encode({ state, name, proof }));
      return { name, identity: toHex(identity), proof: written };
    }
    return { group, signature, claim: { ...binding, signature: fields }, name };
  }
  return [own, examine] as const;
}

export function createOpener(protocol: GroupProtocol, opening: AnyOpening, key: unknown, options?: Reading): Opener {
  const [secret, examine] = examiner(protocol, opening, protocol.wire.readKey('opener-key', key), options);
  const { sharing } = protocol.scheme;
  return {
    async open(...signed) {
      const { group, signature, claim, name } = await examine(...signed);
      if (!sharing) return name(secret);
      // A single opener is a committee of one.
      return name(sharing.combine(secret, [sharing.share(secret, group, signature, claim)], group, signature, claim));
    },
  };
}

export function createTrustee(protocol: GroupProtocol, parts: Parts, shareKey: unknown, options?: Reading): Trustee {
  const { wire } = protocol;
  const [secret, examine] = examiner(protocol, parts, wire.readKey('share-key', shareKey), options);
  return {
    async share(...signed) {
      const { group, signature, claim } = await examine(...signed);
      return wire.write('opening-share', parts.share(secret, group, signature, claim));
    },
    async combine(given, ...signed) {
      const read = (share: unknown, i: number): Uint8Array =>
        blaming(`share ${i + 1} in the list`, () => wire.readMessage('opening-share', share));
      const shares = each(given, 'the shares', read, MOST_SHARES);
      const { group, signature, claim, name } = await examine(...signed);
      return name(parts.combine(secret, shares, group, signature, claim));
    },
  };
}
