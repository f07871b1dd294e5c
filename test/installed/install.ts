// Packs the checkout, and installs the tarball into a copy of app/ outside it.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../support/built.js';

export default function install({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'veilsig-platforms-'));
  const remove = () => rmSync(scratch, { recursive: true, force: true });
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
  try {
    const app = join(scratch, 'app');
    const tarball = join(
      scratch,
      npm(ROOT, 'pack', '--silent', '--pack-destination', scratch).trim().split('\n').at(-1),
    );
    cpSync(join(ROOT, 'test/installed/app'), app, { recursive: true });
    npm(app, 'install', '--no-audit', '--no-fund', '--prefer-offline', tarball);
    provide('installed', { app, tarball });
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}
