import type { Options } from '../../core/options.js';
import { recycling } from '../../core/scratch.js';
import type { Context } from '../../protocols/group/api.js';
import { type Scope, scopeReader } from './binding.js';
import { type Keys, keysOn } from './keys.js';
import { loadSetting, type Setting } from './setting.js';

/** What all roles of one scheme object share. */
export interface Tools {
  readonly setting: Setting;
  readonly keys: Keys;
  /** The factory's options, with which attestation loads P-256. */
  readonly engine: Options;
  scopeIn(context: Context): Scope | undefined;
  /** `scoped`, in which encodings are wiped too. */
  transient<T>(work: () => T): T;
}

export async function loadTools(engine: Options): Promise<Tools> {
  const setting = await loadSetting(engine);
  return {
    setting,
    keys: keysOn(setting),
    engine,
    scopeIn: scopeReader(setting),
    transient: (work) => recycling(() => setting.scoped(work)),
  };
}
