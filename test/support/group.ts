// A group with members, made through the public API.
import { memoryStore } from '../../src/entries/index.js';
import { unhex } from './basics.js';

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** A store with a sample's entries, whose values are in hex. */
export async function storeFromHex(entries) {
  const store = memoryStore();
  for (const [key, value] of Object.entries(entries)) await store.add(key, unhex(value));
  return store;
}

/** A new store with the entries under `prefix`. */
export async function copyOf(store, prefix = '') {
  const copy = memoryStore();
  for await (const [key, value] of store.list(prefix)) await copy.add(key, value);
  return copy;
}

/** Everything in a store, for comparing. */
export const contentsOf = async (store) => new Map(await collect(store.list('')));

/** Takes a backup of a store, and returns what puts the store back to it. */
export async function backupOf(store) {
  const saved = await contentsOf(store);
  return async () => {
    for (const [key, value] of await contentsOf(store)) await store.remove(key, value);
    for (const [key, value] of saved) await store.add(key, value);
  };
}

/** `setup` in any scheme. One that has no default for its opener gets a single one, whose keys come with the result. */
export async function setUp(scheme, options) {
  const own = scheme.fingerprint && !options.opener ? await scheme.openerKeygen() : undefined;
  return { ...own, ...(await scheme.setup(own ? { ...options, opener: own.opener } : options)) };
}

/**
 * The roles of a group whose keys and store exist. `members` maps names to member keys. In a scheme with recovery keys,
 * `keys` also has the public `opener`, and each name keeps its recovery key unless it asks for a new identity.
 */
export function groupOf(scheme, keys, store, members = {}) {
  const issuer = scheme.issuer(keys.issuerKey, { store });
  const fingerprint = keys.fingerprint ?? scheme.fingerprint?.(keys.opener);
  const recoveryKeys = Object.assign(Object.create(null), keys.recoveryKeys);
  const group = {
    ...keys,
    fingerprint,
    recoveryKeys,
    scheme,
    store,
    issuer,
    members: { ...members },
    opener: keys.openerKey && scheme.opener(keys.openerKey, { store }),

    /** `requestJoin` in any scheme. */
    requestJoin: (groupKey, invitation, recoveryKey = scheme.recoveryKeygen?.()) =>
      scheme.requestJoin(groupKey, invitation, recoveryKey && { recoveryKey, opener: fingerprint }),

    /** Invites `name`, who makes a request under the given group key or the current one. */
    async apply(name, groupKey?, options?) {
      const invitation = await issuer.invite(name, options);
      const person = name.normalize();
      if (options?.newIdentity || !recoveryKeys[person]) recoveryKeys[person] = scheme.recoveryKeygen?.();
      const made = await group.requestJoin(groupKey ?? (await issuer.groupKey()), invitation, recoveryKeys[person]);
      return { invitation, ...made };
    },

    async join(name, options?) {
      const { request, pending } = await group.apply(name, undefined, options);
      group.members[name] = await scheme.finishJoin(pending, await issuer.issue(request));
      return group.members[name];
    },

    /** Brings a member's key up to date, with a refresh if the revocation method needs one. */
    async catchUp(name, method?) {
      const refresh = method === 'refresh' ? await issuer.refresh(name) : undefined;
      group.members[name] = await scheme.updateKey(group.members[name], await issuer.groupKey(), refresh);
      return group.members[name];
    },

    sign: (name, message, context?) => scheme.signer(group.members[name]).sign(message, context),

    /** The same group on a copy of its store, to be changed freely. */
    fork: async (other = scheme) =>
      groupOf(other, { ...keys, fingerprint, recoveryKeys }, await copyOf(store), group.members),
  };
  return group;
}

export async function createGroup(scheme, names = [], options = {}) {
  const { store = memoryStore() } = options;
  const group = groupOf(scheme, await setUp(scheme, { ...options, store }), store);
  for (const name of names) await group.join(name);
  return group;
}
