// What the three commands share.
import { resolve } from 'node:path';
import { messageOf } from '../suite/jobs.js';

/** A mistake in the command line, or in a file that it names. */
export class UsageError extends Error {}

/** npm runs scripts in the project's root, wherever the user is. */
export const userPath = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

export function numberOf(name: string, text: string | undefined, least: number, most: number): number | undefined {
  if (text === undefined) return undefined;
  const value = text.trim() ? Number(text) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new UsageError(`--${name} must be a number from ${least} to ${most}, not "${text}"`);
}

/** Exits with what `main` returns, with 2 after a usage error, and with 1 after any other. */
export async function command(main: () => number | Promise<number>): Promise<void> {
  process.stdout.on('error', () => undefined); // such as `| head`
  try {
    process.exitCode = await main();
  } catch (error) {
    console.error(messageOf(error));
    const misused = error instanceof UsageError || (error as { code?: string }).code?.startsWith('ERR_PARSE_ARGS');
    process.exitCode = misused ? 2 : 1;
  }
}
