// The commands that measure, each in a process of its own.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newRun, reportOf } from '../../bench/suite/report.js';
import { listen } from './stand-ins.js';
import { CREDENTIALS, cli, FIELD, KEY, tempDir } from './support.js';

test('a filter that matches nothing is a usage error', async () => {
  const expected = { status: 2, stdout: '', stderr: 'no case matches: see --list\n' };
  expect(await cli('run', ['--filter', 'no such case'])).toEqual(expected);
});

test.each([
  ['run', ['--port', '1.5'], /^--port must be a whole number/],
  ['compare', ['--base', 'docs'], /docs is no checkout of this project/],
  ['rsa-costs', ['many'], /^SETUPS must be a whole number/],
  ['workers', ['2', '0'], /^ROUNDS must be a whole number/],
  ['rotation', ['10'], /^MEMBERS must be a whole number/],
  ['catch-up', ['--base', 'docs'], /^docs is no built checkout/],
  ['tpm', ['1'], /^SIGNATURES must be a whole number/],
  ['semaphore', ['0'], /^ROUNDS must be a whole number/],
  ['bbs', ['--effort', '0'], /^--effort must be a number/],
  ['startup', ['--quick'], /^Unknown option '--quick'/],
  ['file-memory', ['big.iso'], /^"big.iso" is one argument too many/],
])('%s refuses %j before it measures', async (name, args, message) => {
  expect(await cli(name, args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('targets that fail leave the others and earlier runs, and show no key, even when a farm repeats it', async () => {
  const echo = createServer(async (request, response) => {
    let body = '';
    for await (const chunk of request) body += chunk;
    response.writeHead(401).end(`refused ${request.url} ${body} ${KEY}`);
  });
  const [host, dir] = [`127.0.0.1:${await listen(echo)}`, tempDir()];
  const devices = {
    a: { farm: 'browserstack', platform: 'ios', endpoint: `ws://${host}/` },
    b: { farm: 'saucelabs', endpoint: `http://${host}/` },
    c: { farm: 'lambdatest', endpoint: `ws://${host}/` },
    d: { farm: 'webdriver', endpoint: `http://${host}/t0ken0123456789abcdef`, capabilities: { apiKey: 'k3y2' } },
  };
  writeFileSync(join(dir, 'devices.json'), JSON.stringify(devices));
  const args = [
    '--target',
    'a,b,c,d,chromium,node',
    '--devices',
    join(dir, 'devices.json'),
    '--playwright',
    'playwright-core',
    '--tunnel-host',
    '127.0.0.1',
  ];
  const earlier = { ...newRun('an earlier run', {}), error: 'kept' };
  writeFileSync(join(dir, 'report.json'), JSON.stringify(reportOf([earlier])));
  const env = { ...CREDENTIALS, LT_USERNAME: '', CHROMIUM_PATH: join(dir, 'none'), DEBUG: 'pw:*' };
  const { status, stdout, stderr } = await cli('run', [...args, ...FIELD, '--out', dir], env);
  const files = ['json', 'csv', 'html'].map((extension) => readFileSync(join(dir, `report.${extension}`), 'utf8'));
  expect(status).toBe(1);
  expect(JSON.parse(files[0]).runs.map(({ error, cases }) => error ?? cases.length)).toEqual([
    'kept',
    expect.stringContaining('401'),
    expect.stringMatching(/answered 401: refused.*\*\*\*/),
    'credentials are missing: set LT_USERNAME',
    expect.stringMatching(/answered 401: refused/),
    expect.stringMatching(/CHROMIUM_PATH is .* no program/),
    1,
  ]);
  for (const output of [stdout, stderr, ...files])
    expect(output.match(/.{0,80}(k3y|t0ken).{0,20}/)?.[0]).toBeUndefined();
});
