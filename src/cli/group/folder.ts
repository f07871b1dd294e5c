// A group's folder. It keeps the newest group key and a mark outside the books, so books that went back in time show.

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AnyGroupScheme } from '../../catalogue.js';
import { type Bytes, equalBytes } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { inspect } from '../../formats/inspect.js';
import type { Store } from '../../stores/store.js';
import { readValue } from '../files/read.js';
import { expectWritable, replaceValue } from '../files/write.js';
import { factsOf } from '../membership.js';
import { schemeOf } from '../schemes.js';
import { beginJoinLog, loggingJoins, needsJoinLog } from './joins.js';
import { FILES } from './layout.js';
import { addMark, expectMarked, restoreAdvice } from './marks.js';
import { type Connection, openStore } from './stores.js';

export type AnyIssuer = ReturnType<AnyGroupScheme['issuer']>;

export const revisionOf = (key: Uint8Array): number => inspect(key).revision as number;

export function expectGroup(dir: string): void {
  if (!existsSync(join(dir, FILES.groupKey))) {
    fail(
      'invalid-argument',
      `${dir} is not a group's folder, since it has no ${FILES.groupKey}: veilsig init makes one`,
    );
  }
}

export class GroupFolder {
  readonly store: Store;
  issuer: AnyIssuer;

  /** Opens the keys and the store. It compares nothing yet: write through `write`. */
  static async open(dir: string): Promise<GroupFolder> {
    expectGroup(dir);
    const issuerKey = await readValue(join(dir, FILES.issuerKey), 'issuer-key');
    return new GroupFolder(dir, await schemeOf(issuerKey), issuerKey, await openStore(dir));
  }

  private constructor(
    readonly dir: string,
    readonly scheme: AnyGroupScheme,
    private issuerKey: Bytes,
    private readonly connection: Connection,
  ) {
    this.store = connection.store;
    this.issuer = scheme.issuer(issuerKey, { store: this.store });
  }

  path(file: keyof typeof FILES): string {
    return join(this.dir, FILES[file]);
  }

  /** What `group.key` holds now. */
  published(): Promise<Bytes> {
    return readValue(this.path('groupKey'), 'group-key');
  }

  /** Refuses books that never passed through this key of `group.key`. */
  async #expectIncluded(published: Bytes): Promise<void> {
    const [file, ours, theirs] = [this.path('groupKey'), revisionOf(published), await this.issuer.revision()];
    if (theirs < ours)
      fail('unavailable', `${file} is at revision ${ours}, but the books end at ${theirs}. ${restoreAdvice(this.dir)}`);
    if (!equalBytes(await this.issuer.groupKey({ revision: ours }), published)) {
      const causes = "it is another group's, or the books were restored and have forked since";
      fail('wrong-group', `${file} is not the books' key of revision ${ours}: ${causes}`);
    }
  }

  /** Refuses books that lack a write of this folder, or disagree with `group.key`. They may be ahead of it. */
  async expectCurrent(): Promise<void> {
    await this.#expectIncluded(await this.published());
    await expectMarked(this.dir, this.store);
  }

  /** The file with the last group key of a generation that has ended. */
  generationPath(generation: number): string {
    return join(this.path('generations'), `${generation}.key`);
  }

  /** A group key has no records of earlier generations, and audits and restores need them. */
  async #keepEndedGenerations(published: Bytes, current: Bytes): Promise<void> {
    const { generation: newest } = await factsOf(current);
    for (let last = published, { generation } = await factsOf(last); generation < newest; ) {
      const next = await this.issuer.groupKey({ revision: revisionOf(last) + 1 });
      if ((await factsOf(next)).generation > generation) {
        await mkdir(this.path('generations'), { recursive: true });
        await replaceValue(this.generationPath(generation++), last);
      }
      last = next;
    }
  }

  /** Brings `group.key` up to the books, and gives it. Of two processes that race, the one that writes last looks again. */
  async publish(): Promise<Bytes> {
    for (;;) {
      const [published, current] = [await this.published(), await this.issuer.groupKey()];
      if (equalBytes(published, current)) return current;
      await this.#expectIncluded(published);
      await this.#keepEndedGenerations(published, current);
      await replaceValue(this.path('groupKey'), current);
    }
  }

  async replaceIssuerKey(issuerKey: Bytes): Promise<void> {
    await replaceValue(this.path('issuerKey'), issuerKey);
    this.issuerKey = issuerKey;
    this.issuer = this.scheme.issuer(issuerKey, { store: this.store });
  }

  /** Leaves a new record in the books and names it outside them, so that `expectCurrent` notices their loss up to here. */
  mark(): Promise<void> {
    return addMark(this.dir, this.store);
  }

  /** Compares the books with the folder, runs work that writes to them, and then updates the folder. */
  async write<T>(work: (issuer: AnyIssuer) => Promise<T>): Promise<T> {
    await expectWritable(this.path('groupKey'));
    await this.expectCurrent();
    if (needsJoinLog(this.scheme)) await beginJoinLog(this.path('joins'), this.store, this.issuerKey);
    const result = await work(this.issuer);
    await this.publish();
    await this.mark();
    return result;
  }

  /** Admits a member, and gives the response only once no loss of the books could leave them signing unknown. */
  issue(request: Bytes): Promise<Bytes> {
    const store = needsJoinLog(this.scheme) ? loggingJoins(this.path('joins'), this.store) : this.store;
    return this.write(() => this.scheme.issuer(this.issuerKey, { store }).issue(request));
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}

export async function withGroup<T>(dir: string, work: (group: GroupFolder) => Promise<T>): Promise<T> {
  const group = await GroupFolder.open(dir);
  try {
    return await work(group);
  } finally {
    await group.close();
  }
}
