// Servers made of the lines in docs/service.md that mount the handler.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../support/built.js';
import { app, run } from './support.js';

const [, block] = /## The handler\n.*?```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/service.md'), 'utf8'));

/** Writes a module with the manual's lines for a host. */
export async function writeMounted(host, path, { before = '', options = '', after = '' } = {}) {
  const group = join(app, 'src/group.js');
  if (!existsSync(group)) writeFileSync(group, await run(process.execPath, ['src/found.js']));
  const lines = block.split('\n\n').find((part) => part.startsWith(`// ${host}`));
  expect(lines, host).toBeDefined();
  const from = `${'../'.repeat(path.split('/').length - 1)}src/service.js`;
  const made = `import { handlerWith } from '${from}';\n${before}\nconst handle = handlerWith(${options});`;
  mkdirSync(dirname(join(app, path)), { recursive: true });
  writeFileSync(join(app, path), [made, lines, after].join('\n'));
}

export async function expectServiceAt(origin) {
  expect(JSON.parse(await run(process.execPath, ['src/members.js', `${origin}veilsig`]))).toEqual({
    posts: Array(3).fill(['quota', 'sent', 'sent']),
    listed: [0, 0, 0],
    retry: 200,
    bad: 'malformed',
    allowed: 'https://app.example',
  });
}
