import { equalBytes, toHex, utf8 } from '../../core/bytes.js';
import { attempt, fail } from '../../core/errors.js';
import { optionsOf } from '../../core/input.js';
import { lazily } from '../../core/lazily.js';
import { Pacer } from '../../core/task.js';
import { type ReadableStore, readableStoreOf } from '../../stores/store.js';
import type { Context, Opener } from '../api.js';
import { bindingOf } from '../arguments.js';
import { openRegistry, type RegistryEntry } from '../books/registry.js';
import { Scanner } from '../books/scanner.js';
import { OpenerKey, OpeningProof } from '../formats.js';
import type { Frame } from '../frame.js';
import type { Gpk, Opening } from '../scheme.js';
import { agreedSeal, expectOpenerOf } from './opener-key.js';
import { authentic } from './verifier.js';

type AnyOpening = Opening<Gpk, unknown>;

const unknownSigner = (): never =>
  fail('unknown-member', "the signature verifies, but matches no member in this store's registry");

export function createOpener(
  frame: Frame,
  opening: AnyOpening,
  openerKey: unknown,
  options?: { store: ReadableStore },
): Opener {
  const { scheme, wire } = frame;
  const { books, access, secret } = OpenerKey.decode(wire.readKey('opener-key', openerKey));
  const store = readableStoreOf(optionsOf(options, 'the options').store);
  const own = scheme.ownOpenerKey;
  const opened = lazily(async () => {
    const sealFor = (exchange: Uint8Array): Uint8Array => (own ? agreedSeal(own.kit, access, exchange) : access);
    const registry = await openRegistry(scheme.kit, store, books, sealFor);
    if (own) expectOpenerOf(frame.origin(registry.gpk), own, books, access);
    return { ...registry, scanner: new Scanner(registry.entries) };
  });

  async function find(group: Gpk, signature: unknown, pacer: Pacer): Promise<RegistryEntry | undefined> {
    const { entries, scanner } = await opened();
    if ('index' in opening) return entries.get(entries.hidden(opening.index(secret, group, signature)));
    return scanner.find((count) => opening.search(group, signature, count), opening.blockSize, pacer);
  }

  return {
    async open(value, message, given) {
      const binding = bindingOf(message, given);
      const { epoch, fields } = frame.signature(value);
      const pacer = new Pacer(optionsOf(given, 'the options'));
      const { gpk, log } = await opened();
      if (epoch > log.epoch) await log.catchUp(pacer);
      const state = log.stateOf(epoch, 'signature');
      const group = frame.group({ gpk, epoch, state });
      const signature = authentic(frame, group, fields, binding);

      const { name, identity, value: entry } = (await find(group, signature, pacer)) ?? unknownSigner();
      const claim = { ...binding, name: utf8(name), signature: fields };
      const proof = opening.prove(secret, group, signature, entry, claim);
      // The issuer writes the registry, so an entry counts only if it would convince a judge.
      const proven = attempt(() => opening.judge(group, signature, proof, claim));
      if (!proven || !equalBytes(frame.identity(group, proven), identity)) unknownSigner();
      return {
        name,
        identity: toHex(identity),
        proof: wire.write('opening-proof', OpeningProof.encode({ state, name, proof })),
      };
    },
  };
}

export function judge(
  frame: Frame,
  opening: AnyOpening,
  given: { groupKey: unknown; proof: unknown; signature: unknown; message: unknown; context: Context | undefined },
): string | null {
  const { view } = frame.current(given.groupKey);
  const binding = bindingOf(given.message, given.context);
  frame.group(view); // a bad group key is the caller's mistake, and not a verdict on the proof

  const identity = attempt(() => {
    const { epoch, fields } = frame.signature(given.signature);
    // The proof brings its epoch's state, which `group` checks against the key of epoch 0.
    const { state, name, proof } = OpeningProof.decode(frame.wire.readMessage('opening-proof', given.proof));
    if (epoch === view.epoch && !equalBytes(state, view.state)) return undefined;
    const group = frame.group({ gpk: view.gpk, epoch, state });
    const claim = { ...binding, name: utf8(name), signature: fields };
    const proven = opening.judge(group, authentic(frame, group, fields, binding), proof, claim);
    return proven && toHex(frame.identity(group, proven));
  });
  return identity ?? null;
}
