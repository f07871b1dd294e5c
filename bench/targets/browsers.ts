// The browsers of this machine. Stock builds come first, since Playwright's own Firefox has kept wasm unoptimized.
import { chromium as chromiumType, firefox as firefoxType } from 'playwright-core';
import { asFlags, COMMON_JITS, chromiumArgs, FIREFOX_PREFS, v8Flags } from './jit.js';
import { pageRunner } from './page.js';
import { findProgram, type Target, thisMachine } from './target.js';

/** The harness handles these itself, so that it can save what it has. */
export const OWN_SIGNALS = { handleSIGINT: false, handleSIGTERM: false };

function browserPath(name: string, variable: string, candidates: string[]): string {
  const given = process.env[variable];
  const found = given ? findProgram(given) : findProgram(...candidates);
  if (found) return found;
  throw new Error(
    given ? `${variable} is ${given}, which is no program` : `${name} was not found: install it, or set ${variable}`,
  );
}

export const chromiumPath = (): string =>
  browserPath('Chromium', 'CHROMIUM_PATH', [
    'chromium',
    'google-chrome',
    'chromium-browser',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    chromiumType.executablePath(),
  ]);

export const firefoxPath = (): string =>
  browserPath('Firefox', 'FIREFOX_PATH', [
    'firefox-esr',
    'firefox',
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
  ]);

export const chromium: Target = {
  name: 'chromium',
  goalsOn: 'chromium',
  jits: COMMON_JITS,
  async open({ jit, trace, site, timeoutMs, defer }) {
    const flags = v8Flags(jit, trace);
    const browser = await chromiumType.launch({
      ...OWN_SIGNALS,
      executablePath: chromiumPath(),
      args: chromiumArgs(flags),
    });
    defer(() => browser.close());
    const page = await browser.newPage();
    await page.goto(await site.url());
    return {
      engine: `Chromium ${browser.version()}`,
      device: thisMachine(),
      flags,
      run: pageRunner((expression) => page.evaluate(expression), timeoutMs),
    };
  },
};

export const firefox: Target = {
  name: 'firefox',
  jits: COMMON_JITS,
  async open({ jit, site, timeoutMs, defer }) {
    const browser = await firefoxType.launch({
      ...OWN_SIGNALS,
      channel: 'moz-firefox',
      executablePath: firefoxPath(),
      firefoxUserPrefs: FIREFOX_PREFS[jit],
    });
    defer(() => browser.close());
    const page = await browser.newPage();
    await page.goto(await site.url());
    return {
      engine: `Firefox ${browser.version()}`,
      device: thisMachine(),
      flags: asFlags(FIREFOX_PREFS[jit]),
      run: pageRunner((expression) => page.evaluate(expression), timeoutMs),
    };
  },
};
