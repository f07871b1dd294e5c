// Runs one command of a part, and reads what it measured.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readReport } from '../report/files.js';
import type { Run } from '../suite/report.js';
import type { Step } from './parts.js';
import type { Values } from './report.js';

/** Only ends a command that hangs. */
const TIMEOUT_MS = 3_600_000;

/** Adds the figures in a command's output to `values`. Throws unless every line is there. */
export function readLines(output: string, lines: NonNullable<Step['lines']>, values: Values): void {
  for (const [count, pattern] of lines) {
    const found = output
      .split('\n')
      .map((line) => pattern.exec(line)?.groups)
      .filter((groups) => groups !== undefined);
    if (found.length < count) throw new Error(`${found.length} lines, and not ${count}, match ${pattern}`);
    for (const { key, ...figures } of found) {
      const numbers = Object.entries(figures).flatMap(([name, text]) => (text ? [[name, Number(text)]] : []));
      values[key] = { ...values[key], ...Object.fromEntries(numbers) };
    }
  }
}

function npmRun(checkout: string, script: string, args: string[]): { status: number | null; stdout: string } {
  const { status, stdout, error } = spawnSync('npm', ['run', '--silent', script, '--', ...args], {
    cwd: checkout,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
  });
  if (error) throw error;
  process.stdout.write(stdout);
  return { status, stdout };
}

/** Returns the runs of `bench`. Any other command adds to `values`. */
export function take({ script, args, lines }: Step, checkout: string, values: Values): Run[] {
  if (lines) {
    // These also exit with 1 for a missed goal, whose figure counts. One that fails leaves lines out.
    readLines(npmRun(checkout, script, args).stdout, lines, values);
    return [];
  }
  const out = mkdtempSync(join(tmpdir(), 'veilsig-figures-'));
  try {
    if (npmRun(checkout, script, [...args, '--out', out]).status !== 0) throw new Error('a case or a target failed');
    return readReport(out).runs;
  } finally {
    rmSync(out, { recursive: true });
  }
}
