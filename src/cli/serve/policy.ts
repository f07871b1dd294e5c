// A topic's policy is kept with its messages, so a server that is started without an option does not change the limit.
import { utf8 } from '../../core/bytes.js';
import { textOf } from '../../formats/pasted.js';
import type { Policy } from '../../service/api.js';
import { policyOf } from '../../service/policy.js';
import type { Store } from '../../stores/store.js';
import { prefixOfGroup } from '../group/messages.js';

/** The options that are `given`, and else those last saved for the topic, or the defaults. */
export async function policyIn(messages: Store, groupKey: Uint8Array, given: Policy) {
  const { topic } = policyOf(given);
  const keyOf = (number: number): string => `command/policy/${prefixOfGroup(groupKey)}${topic}/${number}`;
  let [count, last] = [0, '{}'];
  for (let held = await messages.get(keyOf(0)); held; held = await messages.get(keyOf(++count))) last = textOf(held);

  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  const { limit, per, messageBytes } = policyOf({ ...JSON.parse(last), ...Object.fromEntries(chosen) });
  const policy = { topic, limit, per, messageBytes };
  async function save(): Promise<void> {
    if (JSON.stringify(policy) !== last) await messages.add(keyOf(count), utf8(JSON.stringify(policy)));
  }
  return { policy, save };
}
