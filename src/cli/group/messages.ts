// What `serve` has accepted for a group's folder.
import { decodeHeader } from '../../formats/header.js';
import { Wire } from '../../formats/wire.js';
import { readCurrent } from '../../protocols/group/formats.js';
import { epochIn } from '../../service/exchange.js';
import { allMessages, prefixOf } from '../../service/server/mailbox.js';
import { openStore } from './stores.js';

const wireOf = (groupKey: Uint8Array): Wire => new Wire('membership', decodeHeader(groupKey).suite);

/** What sets a group's keys apart in a store of messages. */
export const prefixOfGroup = (groupKey: Uint8Array): string =>
  prefixOf(readCurrent(wireOf(groupKey), groupKey).view.gpk);

export async function* messagesOf(
  dir: string,
  groupKey: Uint8Array,
  only: { topic?: string; period?: string } = {},
): ReturnType<typeof allMessages> {
  const wire = wireOf(groupKey);
  const { store, close } = await openStore(dir, 'messages');
  try {
    yield* allMessages(wire, store, readCurrent(wire, groupKey).view.gpk, only);
  } finally {
    await close();
  }
}

/** A test of whether a signature names the epoch of this group key. */
export function isOfEpoch(groupKey: Uint8Array): (signature: string) => boolean {
  const wire = wireOf(groupKey);
  const { epoch } = readCurrent(wire, groupKey).view;
  return (signature) => epochIn(wire, signature) === epoch;
}
