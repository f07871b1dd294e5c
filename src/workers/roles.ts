// Names the keys that calls bring, so that a worker is sent each of them once.
import { equalBytes } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { describe, each, LIMITS, listOf } from '../core/input.js';
import { decodeHeader } from '../formats/header.js';
import { pastedBytes } from '../formats/text.js';
import type { LocalRevocation } from '../protocols/group/api.js';
import { KEPT_ROLES, type RoleSource } from './protocol.js';

/** A role under a name that stays the same for as long as it is in use. */
export interface Role {
  name: string;
  source: RoleSource;
  /** Whether an opener searches the members, once a worker has said so. */
  searches?: boolean;
}

const sameLists = <T>(a: T[] = [], b: T[] = [], same: (x: T, y: T) => boolean = Object.is): boolean =>
  a.length === b.length && a.every((item, i) => same(item, b[i]));

/** Knows recent keys by their content. Comparing is several times faster than hashing, and a group key can be large. */
export class Roles {
  #recent: (Role & { what: string; store: unknown })[] = [];
  #named = 0;

  /** `what` is the kind of key that is expected. An opener remembers what it has read, so its store is part of it. */
  of(what: string, given: unknown, local: LocalRevocation & { store?: unknown } = {}): Role {
    const { store, blockedTags: tags = [], leakedKeys: leaked = [] } = local;
    const key = pastedBytes(given, what);
    decodeHeader(key);
    const blockedTags = listOf(tags, 'blockedTags', LIMITS.listEntries).map((tag) =>
      typeof tag === 'string' ? tag : fail('invalid-argument', `a blocked tag must be a string, not ${describe(tag)}`),
    );
    const leakedKeys = each(leaked, 'leakedKeys', (one) => pastedBytes(one, 'member key').slice());

    const role = this.#recent.find(
      ({ source, ...known }) =>
        known.what === what &&
        known.store === store &&
        equalBytes(source.key, key) &&
        sameLists(source.blockedTags, blockedTags) &&
        sameLists(source.leakedKeys, leakedKeys, equalBytes),
    ) ?? {
      what,
      store,
      name: `${this.#named++}`,
      source: { key: key.slice(), blockedTags, leakedKeys },
    };
    this.#recent = [role, ...this.#recent.filter((other) => other !== role)].slice(0, KEPT_ROLES);
    return role;
  }

  clear(): void {
    this.#recent = [];
  }
}
