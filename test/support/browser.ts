// The real browser that tests drive.
import { chromium, firefox } from 'playwright-core';
import { chromiumPath, firefoxPath } from '../../bench/targets/browsers.js';

/** A name for the loopback interface under which a page is not a secure context. */
export const INSECURE_HOST = 'insecure.test';

/** Chromium, or Firefox if the argument or TEST_BROWSER says so. */
export const launchBrowser = (name = process.env.TEST_BROWSER) =>
  name === 'firefox'
    ? firefox.launch({
        channel: 'moz-firefox',
        executablePath: firefoxPath(),
        firefoxUserPrefs: { 'network.dns.localDomains': INSECURE_HOST },
      })
    : chromium.launch({
        executablePath: chromiumPath(),
        args: [`--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`],
      });
