// The Group view's state, with a group for each scheme that was tried, and the commands that change it.
import { attempt, call } from '../engine/client.js';
import { saved } from '../engine/saved.js';
import type { Outcome, Step } from '../engine/steps.js';
import type { Choice, Group } from './model.js';
import { SCHEMES } from './schemes.js';

export type Power = 'tamper' | 'open' | 'link' | 'revoke';

/** A group, and what the page shows of it. */
export interface Scene {
  group: Group;
  author: string;
  /** The signature that is being looked at. */
  index: number;
  joining: Step[];
  signing: Step[];
  outcomes: Partial<Record<Power, Outcome>>;
}

const FOUNDERS = ['Ada', 'Bob', 'Cleo'];

export const form = saved('group-form', {
  scheme: 'hdmr18',
  suite: 'bls12-381',
  message: 'The night shift is unsafe.',
  scope: 'poll-1',
} as Choice & { message: string; scope: string });

const scenes = saved<Record<string, Scene | undefined>>('groups', {});

const idOf = ({ scheme, suite }: Choice): string => `${scheme} ${suite}`;

export const currentScene = (): Scene | undefined => scenes.value[idOf(form.value)];

/** Applies a change to the scene as it is now: the visitor may have picked something while the worker ran. */
export function change({ group }: Pick<Scene, 'group'>, next: Partial<Scene>): Promise<void> {
  const id = idOf(group);
  const blank = { group, author: '', index: 0, joining: [], signing: [], outcomes: {} };
  return scenes.update({ [id]: { ...blank, ...scenes.value[id], ...next } });
}

export const create = (): Promise<void> =>
  attempt('Creating the group', async () => {
    const { scheme, suite } = form.value;
    let { group, steps: joining } = await call('createGroup', { scheme, suite });
    for (const name of FOUNDERS) {
      const joined = await call('addMember', { group, name }, `${name} is joining`);
      [group, joining] = [joined.group, [...joining, ...joined.steps]];
    }
    await change({ group }, { group, joining, author: FOUNDERS[0] });
  });

export const join = (scene: Scene, name: string, onJoined: () => void): Promise<void> =>
  attempt(`${name} is joining`, async () => {
    const { group, steps } = await call('addMember', { group: scene.group, name });
    await change(scene, { group, joining: [...scene.joining, ...steps], author: name });
    onJoined();
  });

export const sign = (scene: Scene, onSigned: () => void): Promise<void> =>
  attempt('Signing', async () => {
    const { message, scope } = form.value;
    const scoped = SCHEMES[scene.group.scheme].links === 'tags' && scope !== '';
    const input = { group: scene.group, author: scene.author, message, scope: scoped ? scope : undefined };
    const { group, steps } = await call('sign', input);
    await change(scene, { group, signing: steps, index: group.notes.length - 1, outcomes: {} });
    onSigned();
  });

const LABELS = { tamper: 'Verifying', open: 'Opening', link: 'Linking', revoke: 'Revoking' };

export const exercise = (scene: Scene, power: Power, part: 'message' | 'signature' = 'message'): Promise<void> =>
  attempt(LABELS[power], async () => {
    const { index } = scene;
    const { group, outcome } = await call(power, { group: scene.group, index, part });
    await change(scene, { group, index, outcomes: { ...scene.outcomes, [power]: outcome } });
  });
