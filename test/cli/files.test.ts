// Files as people save them, and mistakes in arguments.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { fromText } from '../../src/entries/index.js';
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
beforeEach(() => ok('init g --scheme hdmr18'));

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const invited = async (more = '') => (await json(`invite g --from staff.csv ${more}`)).map(({ name }) => name);

describe('invite --from', () => {
  const NAMES = ['Zoë O’Neil', 'Lovelace, Ada'];
  const PLAIN = 'name,phone\nZoë O’Neil,1\n"Lovelace, Ada",2\n';

  test.each(
    Object.entries({
      plain: PLAIN,
      'a byte-order mark and CRLF': `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`,
      'CR alone': PLAIN.replaceAll('\n', '\r'),
      'UTF-16 with tabs': utf16('name\tphone\r\nZoë O’Neil\t1\r\nLovelace, Ada\t2\r\n'),
      'Windows-1252 with semicolons': Buffer.from('Phone;Name\r\n1,5;Zo\xeb O\x92Neil\r\n2;Lovelace, Ada', 'latin1'),
      'titles, padding and empty rows':
        'sep=;\nStaff, 2027;\n\n "Name" ; x\n Zoë\u00a0O’Neil\u00a0;\n;\n"Lovelace, Ada";;\n\n',
      'a closing total': `${PLAIN}Total,3\n,\n`,
      'totals before the names': 'x,name\n1,Zoë O’Neil\nSubtotal:,\nTotal,"Lovelace, Ada"\nGrand Total,2',
      'one column': 'name\nZoë O’Neil\n"Lovelace, Ada"',
    }),
  )('reads %s', async (_, content) => {
    write('staff.csv', content);
    expect(await invited()).toEqual(NAMES);
  });

  test.each([
    ['name\nada\n\nbob\nada', 'row 5: "ada" is in row 2 too'],
    ['name\nZoë\nZoe\u0308', 'is in row 2 too'],
    ['name\nAda  King\nada king', 'row 3: "ada king" differs from "Ada  King" in row 2 only in case'],
    ['name\nada\n#N/A', 'row 3: its "name" is #N/A, a formula\'s error'],
    ['name,x\nada,1\n,2', 'row 3: its "name" is empty'],
    ['name\nada\nLovelace, Ada', 'row 3: it has more cells than the header'],
    [`name\nada\n${'x'.repeat(257)}`, 'row 3: the name has 257'],
    ['name\nada\n"two\nlines"', 'row 3: the name "two\\nlines" has a line break'],
    ['name\nada\n"open', 'Quote Not Closed'],
    ['name,Name\nada,bob', 'two columns "name"'],
    ['ada\nbob', '--name-column'],
    ['', 'no header row'],
    ['name\n', 'no row under its header'],
    ['PK\x03\x04\0\0', 'not a text file'],
  ])('refuses %j before it writes', async (content, message) => {
    write('staff.csv', content);
    const books = readFileSync('g/books.db');
    expect(await error('invite g --from staff.csv --out out.csv')).toContain(message);
    expect([readFileSync('g/books.db').equals(books), existsSync('out.csv')]).toEqual([true, false]);
  });

  test('refuses too long a line', async () => {
    write('staff.csv', `name\nada${','.repeat(2 ** 20 + 1)}`);
    expect(await error('invite g --from staff.csv')).toContain('over 1048576 characters');
  });

  test.each(['utf8', 'latin1'])(
    'reads %s whose only accent lies across two chunks, far into the file',
    async (encoding) => {
      const start = 'note,name\n'.padEnd(2 ** 17 - ',ada\r\n,Zo'.length - 1, 'x');
      write('staff.csv', Buffer.from(`${start},ada\r\n,Zoë`, encoding));
      expect(await invited()).toEqual(['ada', 'Zoë']);
    },
  );

  test('takes the names from another column', async () => {
    write('staff.csv', 'Name,E-Mail\nAda,ada@example.org');
    expect(await error('invite g staff.csv')).toContain('pass it as --from');
    expect(await invited('--name-column email')).toEqual(['ada@example.org']);
  });

  test('can be run again, and brings no leaver back', async () => {
    write('staff.csv', 'name\nada\nbob\ncy\ndee\neve');
    for (const { name, invitation } of await json('invite g --from staff.csv')) write(`${name}.inv`, invitation);
    for (const name of ['ada', 'bob']) await accept(name);
    await ok('revoke g bob cy');
    await ok('revoke g dee --ban');
    const { stdout, stderr } = await veilsig('invite g --from staff.csv');
    expect(parse(stdout).map(([name]) => name)).toEqual(['name', 'eve']);
    expect(stderr).toMatch(/1 member.*"bob".*"cy".*"dee"/s);
    await accept('eve');

    write('staff.csv', 'name\nAda\nDEE\nSum Lee\nTotalo\nTotal: 4');
    const again = await veilsig('invite g --from staff.csv');
    expect(parse(again.stdout).map(([name]) => name)).toEqual(['name', 'Sum Lee', 'Totalo']);
    expect(again.stderr).toMatch(/"Ada", since the books have "ada".*"DEE".*row 6, a total/s);
  });

  test('writes no formula, nor does members', async () => {
    write('staff.csv', 'name\n=1+1\n@x\na;=b');
    await ok('invite g --from staff.csv --out out.csv');
    const rows = parse(read('out.csv'), { bom: true });
    expect(rows.map(([name]) => name)).toEqual(['name', "'=1+1", "'@x", 'a;=b']);
    expect([read('out.csv').includes('"a;=b"'), isPrivate('out.csv')]).toEqual([true, true]);
    write('one.inv', rows[1][1]);
    await accept('one');
    expect(await ok('members g')).toMatch(/^name,status,identity\n'=1\+1,active,[0-9a-f]{64}$/);
  });
});

test('revoke --from reads a name a line, and revokes nobody if one is unknown', async () => {
  await enrol('Zoë');
  await ok('invite g', 'Lovelace, Ada');
  write('leavers', 'Zoë\nnobody');
  expect(await error('revoke g --from leavers')).toContain('"nobody" was never invited');
  expect(await statuses()).toEqual({ Zoë: 'active' });
  write('leavers', utf16('Zoë \r\n\r\n"Lovelace, Ada"\r\n'));
  await ok('revoke g --from leavers');
  expect(await statuses()).toEqual({ Zoë: 'revoked' });
});

test('every value is read as PowerShell saves it, wrapped, or as bytes', async () => {
  await enrol('ada');
  await ok('sign ada.key m.txt --out s');
  const texts = ['g/group.key', 'g/issuer.key', 'ada.key', 's'].map((file) => [file, read(file).trim()]);
  for (const form of [
    (text) => utf16(`${text}\r\n`),
    (text) => `\ufeff${text.replace(/.{64}/g, '$&\r\n')}`,
    fromText,
  ]) {
    for (const [file, text] of texts) write(file, form(text));
    await ok('verify g/group.key s m.txt');
    await ok('invite g bob');
    expect(await canSign('ada')).toBe(true);
  }
});

test('a damaged signature gives status 1, and any other bad input 2', async () => {
  await enrol('ada');
  const signature = await ok('sign ada.key m.txt');
  const flipped = signature.slice(0, -9) + (signature.at(-9) === 'A' ? 'B' : 'A') + signature.slice(-8);
  for (const damaged of [flipped, signature.slice(0, -8), 'nonsense!', '', read('g/group.key')]) {
    write('s', damaged);
    await refused('verify g/group.key s m.txt');
    await refused('open g s m.txt');
  }
  const { stdout } = await veilsig('verify g/group.key s m.txt --json');
  expect(JSON.parse(stdout)).toMatchObject({ valid: false, error: { code: 'wrong-kind' } });

  write('s', signature);
  write('cut.key', read('g/group.key').slice(0, -9));
  expect(await error('verify cut.key s m.txt')).toContain('cut.key');
  expect(await error('verify ada.key s m.txt')).toContain(
    'ada.key: expected a value of kind group-key, but it is member-key',
  );
  expect(await error('verify g/group.key absent m.txt')).toContain('absent: no such file');
  expect(await error('verify g/group.key s g')).toContain('directory');
  expect(await error('verify g/group.key s m.txt --link thread')).toContain('link');
  expect(await error('verify g/group.key - -')).toContain('only one');
  expect(await error('verify g/group.key s m.txt --scpoe x')).toContain('--scope');
  expect(await error('members .')).toContain("not a group's folder");
  await error('');
});

test('no key is overwritten, by init, join or --out', async () => {
  await enrol('ada');
  const files = ['ada.key', 'm.txt', 'g/issuer.key', 'g/group.key', 'g/books.db'];
  write('saved.key', utf16(read('ada.key')));
  const contents = () => [...files, 'saved.key'].map((file) => readFileSync(file, 'hex'));
  const before = contents();
  expect(await error('init g --scheme xsgs')).toContain('exists already');
  expect(await error('join g/group.key ada.inv --out ada.key')).toContain('exists already');
  expect(await error('finish ada.key res')).toContain('finished');
  for (const file of [...files, 'saved.key', 'g'])
    expect(await error(`sign ada.key m.txt --out ${file}`)).toContain('choose another file');
  expect(await error('invite g bob --out absent/bob.inv')).toContain('cannot write');
  expect(contents()).toEqual(before);
});

test('a failed init leaves nothing, and a failed finish keeps the pending join', async () => {
  mkdirSync('empty');
  await error('init empty --scheme xsgs --attribute dept');
  await error('init new --scheme xsgs --mode full');
  expect(await error('init new --scheme xsgs --opener nobody')).toContain('always has an opener');
  expect([readdirSync('empty'), existsSync('new')]).toEqual([[], false]);

  await enrol('ada');
  await ok('invite g bob --out bob.inv');
  await ok('join g/group.key bob.inv --out bob.key --request req');
  expect(await error('finish bob.key res')).toContain('another request');
  expect(await error('sign bob.key m.txt')).toContain('run veilsig finish');
  await ok('issue g req --out res');
  await ok('finish bob.key res');
});

test('a secret in an argument is refused, and not repeated', async () => {
  const invitation = await ok('invite g ada');
  expect(await error('join g/group.key --out ada.key', invitation)).toMatch(/^error: an argument is a value[^.]*$/);
  for (const url of ['redis://:hunter2@127.0.0.1:1', 'postgres://me@127.0.0.1:1/db?password=hunter2']) {
    const message = await error(`init other --scheme xsgs --store ${url}`);
    expect([message.includes('PGPASSWORD'), message.includes('hunter2')]).toEqual([true, false]);
  }
});

test('a name with an invisible slip is refused', async () => {
  for (const name of ['ada ', 'ada\r', 'a\u200bda', '']) expect(await error('invite g', name)).toMatch(/name/);
});

test('--out takes the JSON of a command that prints nothing else, but not in place of a file of the group', async () => {
  await ok('invite g ada');
  expect([await ok('revoke g ada --out result'), read('result')]).toEqual(['', '{"revision":0}\n']);
  mkdirSync('new');
  expect((await veilsig('init new --scheme xsgs --out new/issuer.key')).stderr).toContain("the group's own");
});

test("each command's help has --out, and an example of it", async () => {
  const paths = (command) =>
    command.commands.length > 0
      ? command.commands.flatMap(paths).map((path) => `${command.name()} ${path}`)
      : [command.name()];
  for (const path of paths(createProgram())) {
    expect(await ok(`${path.slice('veilsig'.length)} --help`)).toMatch(RegExp(`--out <.*Example:\n  ${path} `, 's'));
  }
});

test('invitations that go to a terminal share no line with progress', async () => {
  write('staff.csv', 'name\nada\nbob\n');
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 100));
  const terminals = [process.stdout, process.stderr].map((stream) => [stream, stream.isTTY]);
  onTestFinished(() => {
    clock.mockRestore();
    for (const [stream, isTTY] of terminals) stream.isTTY = isTTY;
  });
  for (const [stream] of terminals) stream.isTTY = true;
  expect((await veilsig('invite g --from staff.csv --out list.csv')).stderr).toContain('Inviting');
  expect((await veilsig('invite g --from staff.csv')).stderr).toBe('Made 2 invitations.\n');
});
