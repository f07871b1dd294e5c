// The verifier in a real browser, on what xaptum/ecdaa wrote. The page is no secure context, so it has no WebCrypto.
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { serveFolder } from '../../../bench/built/serve.js';
import { describeBrowser, INSECURE_HOST, launchBrowser } from '../../support/browser.js';
import { ROOT } from '../../support/built.js';
import { describeShared, vectors } from '../../support/shared.js';

// As text, since the test runner would rewrite the import.
const IN_PAGE = `async ({ backend, groupKey, samples }) => {
  const scheme = await (await import('/tpm-daa.js')).tpmDaa({ backend });
  const bytes = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  return samples.map(({ signature, message, scope, revokedKeys, revokedPseudonyms }) =>
    scheme
      .verifier(groupKey, { leakedKeys: revokedKeys, blockedTags: revokedPseudonyms })
      .verify(signature, bytes(message), { scope: scope === null ? undefined : bytes(scope) }));
}`;

describeShared('the samples of tpm-daa', () =>
  describeBrowser('in a browser', () => {
    test('get their verdicts on both backends, and the page fetches no other kernel', async () => {
      const outdir = join(ROOT, '.cache', 'tpm-daa-page');
      await build({
        entryPoints: [join(ROOT, 'src/entries/tpm-daa.ts')],
        bundle: true,
        splitting: true,
        format: 'esm',
        outdir,
      });
      const [site, browser] = [await serveFolder(outdir), await launchBrowser()];
      onTestFinished(() => browser.close().finally(site.close));
      const page = await browser.newPage();
      await page.goto(`http://${INSECURE_HOST}:${site.port}/tpm-daa.js`);

      const [{ issuerPublicKey: groupKey, signatures }, { reject }] = ['xaptum', 'constructed'].map((name) =>
        vectors(`tpm-daa/${name}`),
      );
      // The fallback is slow, and gets every sample in Node.
      for (const [backend, good, bad] of [
        ['wasm', signatures, reject],
        ['js', signatures.slice(0, 3), reject.slice(-5)],
      ]) {
        const given = JSON.stringify({ backend, groupKey, samples: [...good, ...bad] });
        expect(await page.evaluate(`(${IN_PAGE})(${given})`)).toEqual([
          ...good.map(() => true),
          ...bad.map(() => false),
        ]);
      }
      const kernels = [...site.served.values()].flatMap(
        (file) => `${file}`.match(/(?<=src\/generated\/)[\w-]+/g) ?? [],
      );
      expect(kernels).toEqual(['bn-p256']);
    });
  }),
);
