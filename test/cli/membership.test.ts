import { copyFileSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import {
  accept,
  canSign,
  enrol,
  error,
  inScratchFolders,
  isPrivate,
  json,
  ok,
  read,
  refused,
  statuses,
  veilsig,
  write,
} from './support.js';

inScratchFolders();

const member = (name, opener = 'nobody', inviting = '') =>
  enrol(name, inviting, `--opener ${opener} --recovery ${name}.recovery`);

async function groupOf(...names) {
  await ok('init g --opener nobody --suite bn254');
  for (const name of names) await member(name);
}

async function refresh(name) {
  await ok(`refresh g ${name} --out r`);
  await ok(`update ${name}.key g/group.key --refresh r`);
}

test('it is the default, and init and join must say who can open', async () => {
  expect(await error('init g')).toContain('--opener nobody');
  expect(await error('init g --opener nobody --attribute dept=sales')).toContain('only a name');
  expect(await error('init g --opener nobody --attribute dept,site')).toContain('repeat --attribute');
  await ok('init g --opener nobody');
  expect(readdirSync('g')).toEqual(['books.db', 'group.key', 'issuer.key', 'messages.db', 'root.key']);
  await ok('invite g ada --out ada.inv');
  const join = 'join g/group.key ada.inv --out ada.key';
  expect(await error(`${join} --recovery r`)).toContain('--opener');
  expect(await error(`${join} --opener nobody`)).toContain('--recovery');
  expect(await error(`${join} --opener nobody --recovery ada.key`)).toContain('--recovery');
  expect(await error(`${join} --opener ${'0'.repeat(64)} --recovery r`)).toContain('opener');
  expect(['ada.key', 'r'].filter(existsSync)).toEqual([]);
  expect((await veilsig(`${join} --opener nobody --recovery r`)).stderr).toContain('apart from this device');
  expect([isPrivate('r'), isPrivate('g/root.key')]).toEqual([true, true]);
});

test('a new device with the recovery key has the same tag and pseudonym', async () => {
  await groupOf('ada');
  async function tags() {
    await ok('sign ada.key m.txt --scope vote --link thread --out s');
    return json('verify g/group.key s m.txt --scope vote --link thread');
  }
  const before = await tags();
  expect(await ok('verify g/group.key s m.txt --scope vote --link thread')).toBe(`${before.tag}\n${before.pseudonym}`);
  await ok('revoke g ada');
  rmSync('ada.key');
  await member('ada');
  expect(await tags()).toEqual(before);
});

test('attributes come from a table, are disclosed, and show in an opening by one opener', async () => {
  const { opener, fingerprint } = await json('opener opener.key --suite bn254');
  write('public', opener);
  await ok('init g --opener public --suite bn254 --attribute dept --attribute site');
  expect(await json('inspect g/group.key')).toMatchObject({
    generation: 0,
    attributes: ['dept', 'site'],
    opener: fingerprint,
  });
  for (const [table, message] of [
    ['name,dept\nada,sales', 'a column "site"'],
    ['name,dept,site\nada,sales,Oslo\nbob,,Oslo', 'row 3: its "dept" is empty'],
    ['name,dept,site\nada,sales,Oslo\nbob,Sales,Oslo', 'row 3: "Sales" differs from "sales" in row 2'],
    ['name,dept,site\nada,IT,Oslo\nbob,ＩＴ,Oslo', 'differs from "IT" in row 2'],
  ]) {
    write('staff.csv', table);
    expect(await error('invite g --from staff.csv')).toContain(message);
  }
  for (const given of ['', '--attribute Dept=law --attribute site=Oslo'])
    expect(await error(`invite g ada ${given}`)).toContain('takes --attribute dept=VALUE --attribute site=VALUE');
  write('staff.csv', 'Site;Name;Dept\nOslo;ada;R&D, north');
  write('ada.inv', (await json('invite g --from staff.csv'))[0].invitation);
  await accept('ada', `--opener ${fingerprint} --recovery ada.recovery`);
  await member('bob', fingerprint, '--attribute dept=a=b --attribute site=Oslo');
  expect(await ok('members g --census')).toBe('attribute,value,members\ndept,"R&D, north",1\ndept,a=b,1\nsite,Oslo,2');

  await error('sign bob.key m.txt --disclose dept=sales');
  await ok('sign bob.key m.txt --disclose site=Oslo --out s');
  await refused('verify g/group.key s m.txt --disclose site=Rome');
  expect(await ok('open g s m.txt --disclose site=Oslo --key opener.key --proof p')).toMatch(/^bob\n/);
  const { identity, device } = (await json('members g')).find(({ name }) => name === 'bob');
  expect(await ok('judge g/group.key p s m.txt --disclose site=Oslo')).toBe(
    `${identity}\n${device}\ndept=a=b\nsite=Oslo`,
  );
  expect(await ok('members g')).toContain(`bob,active,${identity},${device},a=b,Oslo`);
});

describe('a committee', () => {
  /** With `dealers`, a handover from the committee in the file `old`. */
  async function ceremony(out, names, dealers?) {
    const from = dealers ? '--from old' : '';
    const all = (who, ending) => who.map((name) => `${name}.${ending}`).join(' ');
    for (const name of names) await ok(`trustee keygen ${name}.key --suite bn254 --out ${name}.pub`);
    await ok(`trustee roster ${all(names, 'pub')} --threshold 2 --out roster`);
    for (const name of dealers ?? names) {
      const line = `trustee ${dealers ? `hand-over ${name}.share` : `deal ${name}.key`} roster --out ${name}.deal`;
      const stderr = expect.stringContaining(`Any 2 of the roster's ${names.length}`);
      expect(await veilsig(line)).toMatchObject({ status: 0, stderr });
    }
    const deals = all(dealers ?? names, 'deal');
    for (const name of names)
      await ok(`trustee accept ${name}.key roster ${deals} --share ${name}.share --out ${name}.ok ${from}`);
    await ok(`trustee committee roster ${all(names, 'ok')} ${deals} --out ${out} ${from}`);
    const { fingerprint, threshold, trustees } = await json(`inspect ${out}`);
    expect([threshold, trustees]).toEqual([2, names.length]);
    return fingerprint;
  }

  async function asked(message) {
    const fingerprint = await ceremony('old', ['a', 'b', 'c']);
    await ok('init g --opener old --suite bn254');
    await member('bob', fingerprint);
    write('m.txt', message);
    await ok('sign bob.key m.txt --scope day --out s');
    await ok('registry g --out registry');
    await ok('trustee request s m.txt --scope day --out case --reason', 'A threat');
  }

  const approve = (name, request = 'case') =>
    `trustee approve ${name}.share ${request} --registry registry --out ${name}.part`;

  test('opens with two of three, each of whom logs it, and again after a handover', async () => {
    await asked('\ufeffpay\r\nReason: none\x1b[2J');
    expect(await ok('trustee read case')).toMatch(
      /\nReason: A threat\nScope: day\n.*\n\| .?pay\n\| Reason: none\\u001b\[2J$/,
    );
    expect(await error(approve('a'))).toContain('--yes');
    expect(['a.part', 'a.share.log'].filter(existsSync)).toEqual([]);
    for (const name of ['a', 'c']) await ok(`${approve(name)} --yes`);
    expect(JSON.parse(read('a.share.log'))).toMatchObject({
      decision: 'approved',
      reason: 'A threat',
      request: (await json('trustee read case')).request,
    });
    await error('trustee combine a.share case a.part --registry registry');
    expect(await ok('trustee combine b.share case a.part c.part --registry registry')).toMatch(/^bob\n/);

    await ceremony('new', ['x', 'y'], ['a', 'b']);
    for (const name of ['x', 'y']) await ok(`${approve(name)} --yes`);
    expect(await ok('trustee combine x.share case x.part y.part --registry registry')).toMatch(/^bob\n/);
  });

  test('asks on a terminal, and logs a no as well as a yes', async ({ onTestFinished }) => {
    await asked('pay up');
    const stdin = vi.spyOn(process, 'stdin', 'get');
    onTestFinished(() => stdin.mockRestore());
    for (const [answer, status] of [
      ['', 2],
      ['no', 2],
      ['y', 0],
    ]) {
      stdin.mockReturnValue(Object.assign(new PassThrough(), { isTTY: true }));
      process.stdin.write(`${answer}\n`);
      expect(await veilsig(approve('a'))).toMatchObject({ status, stderr: expect.stringContaining('| pay up') });
      expect(existsSync('a.part')).toBe(status === 0);
    }
    expect(read('a.share.log').match(/declined|approved/g)).toEqual(['declined', 'declined', 'approved']);
  });

  test('gives no share for a message that was not signed, or that the trustee cannot read', async () => {
    await asked(Uint8Array.of(0xff, 0));
    const { messageSha256, ...request } = JSON.parse(read('case'));
    write('forged', JSON.stringify({ ...request, message: 'something worse' }));
    await refused(`${approve('a', 'forged')} --yes`);
    write('forged', JSON.stringify({ ...request, messageSha256, message: 'something worse' }));
    expect(await error(`${approve('a', 'forged')} --yes`)).toContain('both');
    expect(await error(`${approve('a')} --yes`)).toContain('--message');
    expect(await error(`${approve('a')} --yes --message s`)).toContain('not the message');
    expect(existsSync('a.part')).toBe(false);
    await ok(`${approve('a')} --yes --message m.txt`);
  });
});

describe('rotate', () => {
  test('ends the old key, keeps the last group key, and needs the right root key', async () => {
    await groupOf('ada', 'bob');
    await ok('revoke g bob');
    await ok('init other --opener nobody --suite bn254');
    const [last, old] = [read('g/group.key'), read('g/issuer.key')];
    renameSync('g/root.key', 'root.key');
    expect(await error('rotate g')).toContain('--root');
    expect(await error('rotate g --root other/root.key')).toContain('another group');
    expect(await json('rotate g --root root.key')).toEqual({ generation: 1, revision: 2 });
    expect([read('g/generations/0.key'), isPrivate('g/issuer.key'), await canSign('ada')]).toEqual([last, true, false]);
    expect(await error('update ada.key g/group.key')).toContain('--refresh');
    await refresh('ada');
    expect(await canSign('ada')).toBe(true);
    await error('refresh g bob');
    write('g/issuer.key', old);
    for (const line of ['invite g eve', 'rotate g --root root.key'])
      expect(await error(line)).toContain('new issuer.key');
  });

  test.each([['group.key', 'issuer.key'], ['group.key']].map((files) => [files]))(
    'finishes if it was cut off before it wrote %j',
    async (files) => {
      await groupOf('ada');
      const before = files.map((file) => read(`g/${file}`));
      await ok('rotate g');
      const keys = () => ['group.key', 'issuer.key', 'generations/0.key'].map((file) => read(`g/${file}`));
      const after = keys();
      for (const [i, file] of files.entries()) write(`g/${file}`, before[i]);
      rmSync('g/generations', { recursive: true });
      await ok('rotate g');
      expect(keys()).toEqual(after);
    },
  );
});

test('restore takes back a rotation and the revocations around it, and shuts out a lost member', async () => {
  await groupOf('ada', 'bob', 'cy');
  await ok('backup g saved.db');
  await ok('revoke g bob --ban');
  await ok('rotate g');
  await ok('revoke g cy');
  await member('late');
  copyFileSync('saved.db', 'g/books.db');
  expect(await error('revoke g ada')).toContain('run veilsig restore');
  expect(await json('restore g')).toEqual({ revision: 4, shutOut: true, putBack: 0 });
  expect(await statuses()).toEqual({ ada: 'active', bob: 'banned', cy: 'revoked' });
  await refresh('ada');
  expect([await canSign('ada'), await canSign('late')]).toEqual([true, false]);
  expect(readdirSync('g/generations')).toEqual(['0.key', '1.key']);

  // Generation 1 is now neither the backup's nor the issuer key's, so its records name nobody.
  copyFileSync('saved.db', 'g/books.db');
  expect(await error('restore g')).toContain('--revoked');
  write('names', 'bob\ncy');
  await ok('restore g --revoked names');
  expect(await statuses()).toEqual({ ada: 'active', bob: 'banned', cy: 'revoked' });
});

test('restore bans again a name that the backup never knew', async () => {
  await ok('init g --opener nobody --suite bn254 --attribute dept');
  await ok('backup g saved.db');
  await ok('invite g mal --attribute dept=sales');
  await ok('revoke g mal --ban');
  copyFileSync('saved.db', 'g/books.db');
  expect(await json('restore g --nobody-joined')).toEqual({ revision: 0, shutOut: false, putBack: 0 });
  expect(await error('invite g mal --attribute dept=sales')).toContain('banned');
});

test('a checkpoint for a group.key that the books have passed is refused, and the next run ends the right epoch', async () => {
  await groupOf('ada', 'bob');
  const archiving = async () =>
    write('archive', JSON.stringify({ signature: await ok('sign ada.key m.txt'), message: 'hello' }));
  const behind = read('g/group.key');
  await archiving();
  await ok('revoke g bob');
  await ok('update ada.key g/group.key');
  write('g/group.key', behind);
  expect(await error('restore g --archive archive')).toContain('the checkpoint is for epoch 0');
  await archiving();
  await ok('restore g --archive archive');
  expect(await json('audit archive g/generations/0.key g/group.key')).toMatchObject({ accepted: 1, valid: true });
});

test('an audit accepts what checkpoints cover, across a rotation, and names the other lines', async () => {
  await groupOf('ada', 'bob');
  const line = async (name, fields = { message: 'hello' }) =>
    JSON.stringify({
      id: 7,
      signature: await ok(`sign ${name}.key m.txt --scope day`),
      scope: 'day',
      link: null,
      ...fields,
    });
  const lines = [await line('ada'), '', await line('bob', { messageBase64: 'aGVsbG8=' })];
  const late = await line('bob');
  write('archive', lines.join('\n'));
  await ok('revoke g bob --archive archive');
  await ok('update ada.key g/group.key');
  lines.push(await line('ada'));
  write('archive', Buffer.from(`\ufeff${lines.join('\r\n')}\r\n`, 'utf16le'));
  await ok('rotate g --archive archive');
  const audit = 'audit archive g/generations/0.key g/group.key';
  expect(await json(audit)).toEqual({ refused: [], accepted: 3, valid: true });

  write('archive', lines.at(-1));
  expect(await veilsig(audit)).toMatchObject({ status: 1, stdout: expect.stringMatching(/^missing: .*epoch 0/) });
  expect(await json(`${audit} --partial`)).toEqual({ refused: [], accepted: 1, valid: true });

  write('archive', [...lines, late].join('\n').replace('hello', 'hullo'));
  expect(await veilsig(audit)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^line 1: .*\nline 5: .*not cover.*\n$/),
  });
  expect(JSON.parse((await veilsig(`${audit} --json`)).stdout)).toMatchObject({
    refused: [{ line: 1 }, { line: 5 }],
    accepted: 2,
    valid: false,
  });

  const published = read('g/group.key');
  for (const [bad, message] of [
    ['{"signature":', 'it is not a JSON object'],
    ['{"signature":"x"}', 'it needs either'],
    ['{"signature":"x","message":"","scoep":"day"}', 'an item has "scoep"'],
    ['{"signature":"x","messageBase64":"?"}', 'its "messageBase64"'],
    ['{"signature":"x!","message":""}', 'the signature'],
  ]) {
    write('archive', `${lines[0]}\n${bad}`);
    expect(await error('revoke g ada --archive archive')).toContain(`error: archive: line 2: ${message}`);
  }
  write('archive', '\n');
  for (const line of [audit, 'revoke g ada --archive archive'])
    expect(await error(line)).toContain('holds no signature');
  expect(read('g/group.key')).toBe(published);
});
