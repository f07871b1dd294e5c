// Each view's main job, in both browsers.
import { utimesSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { readReport } from '../../../bench/report/files.js';
import {
  benchUntil,
  CHECK,
  describeIn,
  fileOf,
  INBOX,
  KNOWLEDGE,
  OTHERS,
  REPORT,
  site,
  startAfresh,
  TIMES,
} from './site.js';
import type { Visitor } from './visitor.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const PROFILES = [
  ['android', 'chromium'],
  ['firefox', 'firefox', { viewport: { width: 360, height: 740 }, colorScheme: 'dark' }],
];

function tour(profile, options, arrive) {
  let you: Visitor;
  beforeAll(async () => {
    you = await (options ? arrive(site.plain, options) : startAfresh());
    you.workByHand(profile === 'android');
    expect(await you.page.evaluate('isSecureContext || "subtle" in crypto')).toBe(false);
  });

  test('the story: a new member reports under a quota, which a wiped phone does not lift', async () => {
    await you.unfold('Enrol someone');
    await you.field('Name').fill(MARKUP);
    await you.press('Enrol');
    await you.press(`Report as ${MARKUP}`);
    expect(await you.read(INBOX)).toMatch(/One of 3 in Nursing .* The night shift is unsafe/);
    await you.page.getByRole('checkbox', { name: 'from Nursing' }).uncheck();
    await you.field('Report').fill(MARKUP);
    await you.press(`Report as ${MARKUP}`);
    expect(await you.read(INBOX)).toContain(`One of 5 on the staff Verified. It does not show which. ${MARKUP}`);
    await you.field('Report').fill('A third');
    await you.press(`Report as ${MARKUP}`);
    expect(await you.read(REPORT)).toContain('has sent today’s 2 reports');
    await you.press('Cheat: wipe the phone’s count and send');
    expect(await you.read(REPORT)).toContain('The server refuses it');
  });

  if (profile === 'android') {
    test('the story: one trustee cannot open, two can, and the banned author is shut out', async () => {
      await you.press('Open report #2');
      expect(await you.read('Two of three trustees open')).toContain('One trustee cannot open it');
      await you.field('The chaplain').check();
      await you.press('Open report #2');
      expect(await you.read(INBOX)).toContain(`${MARKUP}, on the staff Opened by the trustees`);
      await you.press(`Ban ${MARKUP}`);
      await you.reload();
      await you.press(`Report as ${MARKUP}`);
      expect(await you.read(REPORT)).toContain(`${MARKUP} is banned The update of that key was refused`);
      expect(await you.page.locator('main img').count()).toBe(0);
    });

    test('the story: a new phone has the quota that the lost one had left', async () => {
      await you.pick('Bob');
      await you.press('Report as Bob');
      await you.press('Replace Bob’s phone');
      expect(await you.read('Recover a lost phone')).toMatch(/Bob has a new phone .* 1 report left today/);
      await you.field('Report').fill('From the new phone');
      await you.press('Report as Bob');
      await you.press('Check it');
      expect(await you.read(CHECK)).toContain('Valid A member signed exactly this message');
      await you.field('Report').fill('And another');
      await you.press('Report as Bob');
      expect(await you.read(REPORT)).toContain('Bob has sent today’s 2 reports');
      await you.audit('android-story');
      await you.press('Next day');
      await you.press('Report as Bob');
      expect(await you.read(INBOX)).toMatch(/And another Accepted on day 2/);
    });
  }

  test('one tap away, a member of another scheme signs, and forgeries are refused', async () => {
    await you.press(OTHERS);
    await you.press('Sign as Ada');
    expect(await you.read(KNOWLEDGE)).toMatch(/The signature: 244 bytes.* Valid .* One of 3 .* Can find out/);
    await you.press('Edit the message');
    expect(await you.read('Tamper')).toContain('The altered message is refused');
    await you.unfold('Verify the forgery');
    expect(await you.region('Tamper').locator('pre').innerText()).toContain(
      'verifier.check(signature, message, { scope });',
    );
    await you.press('Flip a bit');
    expect(await you.read('Tamper')).toContain('The altered signature is refused');
  });

  test('a token is spent once, and its serial is in nothing that the shop saw', async () => {
    await you.open('Tokens');
    await you.press('Get a token as Ada');
    await you.press('Spend');
    expect(await you.read('Token 1')).toContain('Accepted');
    await you.press('Spend again');
    expect(await you.read('Token 1')).toContain('Refused the second time');
    const saw = you.region('What the shop saw');
    const frames = await saw.locator('textarea').evaluateAll((areas) => areas.map(({ value }) => value));
    expect(frames).toHaveLength(4);
    expect(frames.join()).not.toContain(await saw.locator('code').innerText());
    if (profile === 'android') await you.audit('android-tokens');
  });

  test.each(['bls', 'ps06'])('%s accepts the signed file and no other', async (scheme) => {
    await you.open('Files');
    await you.choose('Scheme', scheme);
    if (scheme === 'bls' && profile === 'android') await you.press('Use a 40 MB sample');
    else await you.pickFile(fileOf('sample.txt', 'sample'));
    await you.press('Sign the file');
    await you.press('Verify the file');
    expect(await you.read('Verify it')).toMatch(/Valid .* sample\.txt/);
    if (scheme === 'ps06' && profile === 'android') await you.audit('android-files');
    await you.pickFile(fileOf('other.txt', 'other'));
    await you.page.getByText('other.txt').waitFor();
    expect(await you.read('Verify it')).not.toContain('Valid');
    await you.press('Verify the file');
    expect(await you.read('Verify it')).toContain('Refused The signature is not for other.txt');
  });

  // Browsers differ in what they tell of such a file, so this fault's test runs in both.
  test.each([
    ['was empty', '', 'text'],
    ['keeps its size', 'abc', 'abd'],
    ['is large and grows', 'a'.repeat(2 ** 21), 'a'.repeat(2 ** 21 + 1)],
    ['is large and changes at its start', 'a'.repeat(2 ** 21), 'b'.padEnd(2 ** 21, 'a')],
  ])('a file that %s gets no verdict once it has changed on disk', async (name, before, after) => {
    const path = fileOf(`${name}.txt`, before);
    utimesSync(path, 1e9, 1e9);
    await you.pickFile(path);
    await you.press('Sign the file');
    await you.press('Verify the file');
    expect(await you.read('Verify it')).toContain('Valid');
    fileOf(`${name}.txt`, after);
    await you.region('Pick a file').getByText('Pick it again').waitFor();
    expect(await you.read('Verify it')).not.toContain('Valid');
    expect(await you.read('Sign it')).not.toContain('Signed');
    await you.press('Verify the file');
    expect(await you.read('Verify it')).toContain('has changed since you picked it Pick it again');
    expect(await you.read('Verify it')).not.toContain('Valid');
  });

  // lost-work.ts runs the benchmark in Chromium.
  if (profile === 'android') return;

  test('a cancelled benchmark exports a report that the harness reads, under a name given afterwards', async () => {
    await you.open('Benchmark');
    await benchUntil(you, 1);
    await you.page.getByRole('progressbar', { name: '2 of 4: hdmr18/verify' }).waitFor();
    expect(await you.read('Benchmark this device')).toContain('cannot keep the screen on');
    await you.press('Cancel');
    expect(await you.read('Results')).toContain('Unfinished: 1 of 4 cases timed');
    expect(await you.read(TIMES)).toMatch(/hdmr18 sign [\d.]+× faster wasm [\d.]+ [mµ]s JS [\d.]+ ms/);
    await you.field('Device name for the report').fill(profile);
    const [run] = readReport(fileOf(`${profile}.json`, await you.copy())).runs;
    expect(run).toMatchObject({
      target: profile,
      device: profile,
      emulated: false,
      error: 'cancelled',
    });
    expect(run.cases[0].contenders.map(({ name }) => name)).toEqual(expect.arrayContaining(['wasm', 'js']));
  });

  test('the builds are compared beside the one in use, which in Firefox is not the wide one', async () => {
    await you.choose('Cases', 'builds');
    await benchUntil(you, 1);
    await you.page.getByRole('progressbar', { name: /^2 of \d+: builds/ }).waitFor();
    await you.press('Cancel');
    const card = await you.read('The kernel’s builds');
    expect(card).toMatch(/picks here: (simd|arm) for the pairing curves/);
    expect(card).toMatch(/pairing bls12-381 in use [\d.]+ [mµ]s simd [\d.]+ [mµ]s arm [\d.]+ [mµ]s/);
  });
}

for (const [profile, browser, options] of PROFILES) {
  describeIn(browser, `${profile}, on plain http under a sub-path`, (arrive) => tour(profile, options, arrive));
}
