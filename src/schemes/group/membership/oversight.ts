// The calls of trustees, judges and auditors. Members never load this.
import { equalBytes, toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { choiceOf, each, integerOf } from '../../../core/input.js';
import { expectNoOptions, optionsOf } from '../../../core/known.js';
import { Pacer, TASK_OPTIONS } from '../../../core/task.js';
import { decodeHeader, type Kind } from '../../../formats/header.js';
import { pastedBytes } from '../../../formats/text.js';
import { recordOf } from '../../../protocols/group/attributes.js';
import { blaming } from '../../../protocols/group/blaming.js';
import { OpenerKey, OpenerPublicKey } from '../../../protocols/group/formats.js';
import type { GroupProtocol } from '../../../protocols/group/protocol.js';
import { judged } from '../../../protocols/group/roles/judge.js';
import type { OwnOpenerKey } from '../../../protocols/group/scheme.js';
import type { Auditing, Ceremonies, Handover } from './api.js';
import { audit, checkpoint } from './archive.js';
import { type Committee, ceremonies } from './ceremony.js';
import type { Group } from './group.js';
import { fingerprintOf, MOST_TRUSTEES, Roster, readRoster } from './opener.js';
import { threshold } from './opening.js';
import type { Signature } from './sign.js';
import type { Setting } from './signing.js';

/** What the scheme needs for opening. A single opener is the committee 1 of 1. */
export function openingParts(setting: Setting) {
  const steps = ceremonies(setting);
  const { opening, sharing } = threshold(setting);
  const ownOpenerKey: OwnOpenerKey<Group, Signature> = {
    setting,
    chosen: true,
    keygen() {
      const { secret, published } = steps.keygen();
      const roster = Roster.encode({ threshold: 1, trustees: [published] });
      const deals = [steps.deal(secret, roster)];
      const { held, confirmation } = steps.accept(secret, roster, deals);
      return { ...held, key: steps.confirm(roster, deals, [confirmation]).key };
    },
    name(key, exchange) {
      const committee = steps.read(key);
      if (equalBytes(setting.G1.encode(committee.exchange), exchange)) return committee.hash;
      return fail('invalid-proof', "the opener's exchange key is not the one that its trustees confirmed");
    },
  };
  return { opening, sharing, ownOpenerKey };
}

export function oversight(setting: Setting, protocol: GroupProtocol): Ceremonies & Auditing {
  const { wire } = setting;
  const steps = ceremonies(setting);
  const { ruling } = threshold(setting);

  const readAll = (kind: Kind, values: Iterable<unknown>): Uint8Array[] =>
    each(
      values,
      `the ${kind}s`,
      (value, i) => blaming(`${kind} ${i + 1} in the list`, () => wire.readKey(kind, value)),
      MOST_TRUSTEES,
    );

  /** The kind of a value that may be one of several, or else the first. */
  function kindAmong(kinds: Kind[], value: unknown): Kind {
    const { kind } = decodeHeader(pastedBytes(value, kinds[0].replace('-', ' ')));
    return kinds.includes(kind) ? kind : kinds[0];
  }

  const committeeIn = (value: unknown) =>
    steps.read(OpenerPublicKey.decode(wire.readKey(kindAmong(['opener', 'committee'], value), value)).key);

  function predecessor(options: Handover | undefined): Committee | undefined {
    const { from } = optionsOf(options, ['from']);
    return from === undefined ? undefined : committeeIn(from);
  }

  return {
    trusteeKeygen(extra?: unknown) {
      expectNoOptions(extra);
      const { secret, published } = steps.keygen();
      return { publicKey: wire.write('trustee', published), secretKey: wire.write('trustee-key', secret) };
    },

    roster(publicKeys, options) {
      const trustees = readAll('trustee', publicKeys);
      const threshold = integerOf(optionsOf(options, ['threshold']).threshold, 'threshold', 1);
      if (threshold > trustees.length)
        fail('invalid-argument', `a threshold of ${threshold} needs more than ${trustees.length} trustees`);
      const roster = Roster.encode({ threshold, trustees });
      readRoster(setting, roster);
      return wire.write('roster', roster);
    },

    fingerprint(value, extra?: unknown) {
      expectNoOptions(extra);
      const isRoster = kindAmong(['roster', 'opener', 'committee'], value) === 'roster';
      return fingerprintOf(setting, isRoster ? wire.readKey('roster', value) : committeeIn(value).roster);
    },

    deal(secretKey, roster, extra?: unknown) {
      expectNoOptions(extra);
      return wire.write('deal', steps.deal(wire.readKey('trustee-key', secretKey), wire.readKey('roster', roster)));
    },

    handOver(shareKey, roster, extra?: unknown) {
      expectNoOptions(extra);
      const held = wire.readKey(kindAmong(['share-key', 'opener-key'], shareKey), shareKey);
      return wire.write('deal', steps.handOver(held, wire.readKey('roster', roster)));
    },

    accept(secretKey, roster, deals, options) {
      const [secret, from] = [wire.readKey('trustee-key', secretKey), predecessor(options)];
      const { held, confirmation } = steps.accept(secret, wire.readKey('roster', roster), readAll('deal', deals), from);
      return {
        shareKey: wire.write('share-key', OpenerKey.encode(held)),
        confirmation: wire.write('confirmation', confirmation),
      };
    },

    committee(roster, deals, confirmations, options) {
      const from = predecessor(options);
      const made = steps.confirm(
        wire.readKey('roster', roster),
        readAll('deal', deals),
        readAll('confirmation', confirmations),
        from,
      );
      return wire.write(from ? 'committee' : 'opener', OpenerPublicKey.encode(made));
    },

    ruling: (groupKey, proof, signature, message, context) =>
      judged(protocol, { groupKey, proof, signature, message, context }, (group, signed, fields, claim) => {
        const joined = ruling(group as Group, signed as Signature, fields, claim);
        return (
          joined && {
            identity: toHex(protocol.identity(group, joined.identity)),
            device: toHex(protocol.device(group, joined.device)),
            attributes: recordOf(joined.attributes),
          }
        );
      }),

    checkpoint: async (groupKey, archive, options) =>
      checkpoint(setting, protocol, groupKey, archive, new Pacer(optionsOf(options, TASK_OPTIONS))),
    audit(groupKeys, archive, given) {
      const options = optionsOf(given, ['partial', ...TASK_OPTIONS]);
      const partial = choiceOf(options.partial, [false, true], 'partial');
      return audit(setting, protocol, groupKeys, archive, { pacer: new Pacer(options), partial });
    },
  };
}
