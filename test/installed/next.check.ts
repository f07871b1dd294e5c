// The handler in Next.js, with no more than that needs. heavy.check.ts has pages and both bundlers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { expectServiceAt, writeMounted } from './service.js';
import { app, run, start } from './support.js';
import { install, NEXT } from './tools.js';

/** The only one of its optional packages that a route needs. */
const COMPILER = NEXT[0].replace(
  'next',
  `@next/swc-${process.platform}-${process.arch}${{ linux: '-gnu', win32: '-msvc' }[process.platform] ?? ''}`,
);

test('Next.js serves the handler from an app with no page', async () => {
  await writeMounted('Next.js', 'routed/app/veilsig/[route]/route.js');
  writeFileSync(join(app, 'routed/package.json'), '{ "type": "module" }');
  // The root has to hold veilsig too.
  const config = { turbopack: { root: app }, experimental: { turbopackFileSystemCacheForBuild: false } };
  writeFileSync(join(app, 'routed/next.config.js'), `export default ${JSON.stringify(config)}`);
  await install('--prefix', 'routed', '--omit', 'optional', '--no-package-lock', ...NEXT, COMPILER);
  const next = join(app, 'routed/node_modules/.bin/next');
  await run(next, ['build', 'routed', '--turbopack', '--experimental-build-mode', 'compile']);
  await expectServiceAt(await start(next, ['start', 'routed', '--hostname', '127.0.0.1', '--port', '0']));
});
