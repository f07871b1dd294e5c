// Each farm's whole path, against a stand-in. No test names a real farm's endpoint.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { BrowserServer } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { androidServer, debuggable, gateway, grid, listen, mockAdb, playwrightServer } from './stand-ins.js';
import { cli, FIELD, harness, named, tempDir } from './support.js';

const KEY = 'k3y/with+odd"signs';
const CREDENTIALS = {
  ...{ BROWSERSTACK_USERNAME: 'ada', LT_USERNAME: 'ada', SAUCE_USERNAME: 'ada' },
  ...{ BROWSERSTACK_ACCESS_KEY: KEY, LT_ACCESS_KEY: KEY, SAUCE_ACCESS_KEY: KEY },
};
const ONCE = [...FIELD, '--check', '--backend', 'wasm'];

const bench = harness();
let server: BrowserServer;
beforeAll(async () => {
  server = await playwrightServer();
});
afterAll(() => server.close());
beforeEach(() => {
  for (const entry of Object.entries(CREDENTIALS)) vi.stubEnv(...entry);
});
afterEach(() => vi.unstubAllEnvs());

function expectPassed(run) {
  expect(run.error).toBeUndefined();
  expect(run.cases).toMatchObject([{ checked: ['wasm'] }]);
}

test('BrowserStack, Android: flags, the status and the release', async () => {
  const adb = await mockAdb();
  const farm = await gateway((await androidServer(adb)).wsEndpoint());
  const where = ['--target', 'browserstack-galaxy-s23', '--endpoint', farm.endpoint];
  const run = await bench([...where, ...FIELD, '--backend', 'js', '--jit', 'none']);
  expect(run.error).toBeUndefined();
  expect(run).toMatchObject({
    device: 'Mock phone',
    emulated: false,
    flags: ['--jitless'],
    environment: { wasm: null },
  });
  expect(farm.query('caps')).toMatchObject({
    deviceName: 'Samsung Galaxy S23',
    'browserstack.username': 'ada',
    'browserstack.accessKey': KEY,
    'client.playwrightVersion': expect.stringMatching(/^1\./),
  });
  await farm.released;
  expect(farm.sent()).toMatch(/browserstack_executor.*passed/);
});

test('LambdaTest, Android', async () => {
  const farm = await gateway((await androidServer(await mockAdb())).wsEndpoint());
  expectPassed(await bench(['--target', 'lambdatest-galaxy-s21', '--endpoint', farm.endpoint, ...ONCE]));
  expect(farm.query('capabilities')['LT:Options']).toMatchObject({ platformName: 'android', accessKey: KEY });
  await farm.released;
});

test('BrowserStack, iOS, with the page routed and so isolated', async () => {
  const farm = await gateway(server.wsEndpoint());
  const run = await bench(['--target', 'browserstack-iphone-16', '--endpoint', farm.endpoint, ...ONCE]);
  expectPassed(run);
  expect(run).toMatchObject({ device: 'iPhone 16 18', environment: { crossOriginIsolated: true } });
  expect(farm.query('caps')).toMatchObject({ browser: 'safari', realMobile: 'true' });
  await farm.released;
});

test("LambdaTest, iOS, through a tunnel and with the user's capabilities", async () => {
  const farm = await gateway(server.wsEndpoint());
  const more = ['--tunnel', 'mine', '--tunnel-host', '127.0.0.1', '--capabilities', '{"LT:Options":{"video":true}}'];
  expectPassed(await bench(['--target', 'lambdatest-iphone-16', '--endpoint', farm.endpoint, ...more, ...ONCE]));
  expect(farm.query('capabilities')['LT:Options']).toMatchObject({ user: 'ada', tunnelName: 'mine', video: true });
  await farm.released;
  expect(farm.sent()).toMatch(/lambdatest_action.*passed/);
});

test('Sauce Labs, and AWS Device Farm with a published page', async () => {
  const farm = await grid();
  const tunnel = ['--tunnel', 'mine', '--tunnel-host', '127.0.0.1'];
  expectPassed(
    await bench(['--target', 'saucelabs-iphone', '--endpoint', `http://${farm.host}/wd/hub`, ...tunnel, ...ONCE]),
  );
  expect(farm.requests[0].body.capabilities.alwaysMatch).toMatchObject({
    browserName: 'Safari',
    'appium:automationName': 'XCUITest',
    'sauce:options': { username: 'ada', accessKey: KEY, tunnelName: 'mine' },
  });
  expect(farm.requests.splice(0).slice(-2)).toMatchObject([
    { body: { script: 'sauce:job-result=passed' } },
    { method: 'DELETE' },
  ]);

  const dir = tempDir();
  expect((await cli('run', ['--export', dir])).status).toBe(0);
  const published = createServer(({ url }, response) =>
    response
      .writeHead(200, { 'content-type': url.endsWith('.js') ? 'text/javascript' : 'text/html' })
      .end(readFileSync(join(dir, url))),
  );
  vi.stubEnv('AWS_DEVICE_FARM_ENDPOINT', `http://ada:p%40ssword@${farm.host}/`);
  const run = await bench([
    '--target',
    'aws',
    '--page-url',
    `http://127.0.0.1:${await listen(published)}/index.html`,
    ...ONCE,
  ]);
  expectPassed(run);
  expect(run.environment.crossOriginIsolated).toBe(false);
  expect(farm.requests.at(-1)).toMatchObject({ method: 'DELETE', authorization: `Basic ${btoa('ada:p@ssword')}` });
});

test('a CDP endpoint gives a trace, without forced collections', async () => {
  const { url, kill } = await debuggable();
  onTestFinished(async () => void (await kill()));
  const run = await bench([
    '--target',
    'cdp',
    '--endpoint',
    url.href,
    ...FIELD,
    '--backend',
    'wasm',
    '--gc',
    '--window',
    '0.05',
  ]);
  expect(named(run, 'wasm')).toMatchObject({
    collections: { value: 0 },
    bytes: { value: null, reason: expect.stringMatching(/too few/) },
  });
});

test('Android over adb: the energy of a battery that drains faster under load', async () => {
  // 4 V. The phone draws 1 W, and 3 W more while a busy window is open.
  let [charge, watts, last, busyMs, units] = [4e6, 1, performance.now(), 0, 0];
  function drain() {
    const now = performance.now();
    charge -= (watts * (now - last)) / 1000 / (4000 * 3.6e-6);
    if (watts > 1) busyMs += now - last;
    last = now;
  }
  const adb = await mockAdb(() => {
    drain();
    return `  USB powered: false\n  Max charging voltage: 5000000\n  Charge counter: ${Math.round(charge)}\n  voltage: 4000\n`;
  });
  vi.stubEnv('ANDROID_ADB_SERVER_ADDRESS', adb.host);
  vi.stubEnv('ANDROID_ADB_SERVER_PORT', `${adb.port}`);
  function onProgress(_run, progress) {
    if (progress.type !== 'energy') return;
    drain();
    watts = progress.edge === 'start' ? 4 : 1;
    if (progress.edge === 'end') units += progress.units;
  }
  const run = await bench(['--target', 'android', ...FIELD, '--backend', 'wasm', '--energy', '--window', '1'], {
    onProgress,
  });
  expect(run.error).toBeUndefined();
  expect(named(run, 'wasm').joules.value / ((3 * busyMs) / 1000 / units)).toBeCloseTo(1, 0);
  expect((await bench(['--target', 'android:other', ...ONCE])).error).toBe('choose one device of adb: android:mock');
});

test("Android's emulator is labelled, and its battery is not read", async () => {
  const adb = await mockAdb(undefined, { 'getprop ro.kernel.qemu': '1\n' });
  vi.stubEnv('ANDROID_ADB_SERVER_ADDRESS', adb.host);
  vi.stubEnv('ANDROID_ADB_SERVER_PORT', `${adb.port}`);
  const run = await bench(['--target', 'android', ...FIELD, '--backend', 'wasm', '--energy']);
  expect(run.emulated).toBe(true);
  expect(named(run, 'wasm').joules).toEqual({ value: null, reason: 'this target has no energy counter' });
});

const afterFirstCase = (act) => (_run, progress) => progress.type === 'result' && act();
const SEVERAL = ['--filter', '^(field|hdmr18)/', '--check', '--backend', 'wasm'];

test('a dropped connection keeps the finished cases', async () => {
  const farm = await gateway(server.wsEndpoint());
  const run = await bench(['--target', 'playwright', '--endpoint', farm.endpoint, ...SEVERAL], {
    onProgress: afterFirstCase(() => farm.drop()),
  });
  expect(run.error).toMatch(/the connection to the browser was lost/);
  expect(run.cases[0].checked).toEqual(['wasm']);
});

test('an interrupted run is marked as failed, and releases its device', async () => {
  const [farm, stop] = [await gateway(server.wsEndpoint()), new AbortController()];
  const onProgress = afterFirstCase(() => stop.abort(new Error('interrupted')));
  const run = await bench(['--target', 'browserstack-iphone-16', '--endpoint', farm.endpoint, ...SEVERAL], {
    onProgress,
    signal: stop.signal,
  });
  expect(run.error).toBe('interrupted');
  await farm.released;
  expect(farm.sent()).toMatch(/browserstack_executor.*failed/);
});

test('a hung device is given up and released', async () => {
  const farm = await grid();
  const args = [
    '--target',
    'webdriver',
    '--endpoint',
    `http://${farm.host}`,
    '--tunnel-host',
    '127.0.0.1',
    '--timeout',
    '10',
  ];
  const run = await bench([...args, ...SEVERAL], { onProgress: () => (farm.hung = true) });
  expect(run.error).toBe('the device did not answer within 10 s');
  expect(farm.requests.at(-1).method).toBe('DELETE');
});

test('targets that fail leave the others, and show no key, even when a farm repeats it', async () => {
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
    '--tunnel-host',
    '127.0.0.1',
  ];
  const env = { ...CREDENTIALS, LT_USERNAME: '', CHROMIUM_PATH: join(dir, 'none'), DEBUG: 'pw:*' };
  const { status, stdout, stderr } = await cli('run', [...args, ...FIELD, '--out', dir], env);
  const files = ['json', 'csv', 'html'].map((extension) => readFileSync(join(dir, `report.${extension}`), 'utf8'));
  expect(status).toBe(1);
  expect(JSON.parse(files[0]).runs.map(({ error, cases }) => error ?? cases.length)).toEqual([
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
