// What commands share: their help, their common options, and the checks of files that come before any work.
import type { Command, Option } from 'commander';
import { fail } from '../core/errors.js';
import { expectPath } from './files/read.js';
import { type Attributes, anotherPair } from './names.js';
import { expectReplaceable } from './output.js';

export interface Terms {
  scope?: string;
  link?: string;
  disclose?: Attributes;
}

/** The options whose files are written, and may be replaced. */
const written = new WeakSet<Option>();

/** Adds an option for a file that the command writes. */
export function writes(command: Command, flags: string, description: string, implied: object = {}): Command {
  const option = command.createOption(flags, description).implies(implied);
  written.add(option);
  return command.addOption(option);
}

async function checkFiles(command: Command): Promise<void> {
  const given = (options: Option[]): string[] =>
    options.flatMap((option) => command.getOptionValue(option.attributeName()) ?? []);
  const files = command.options.filter(({ flags }) => /<(FILE|\w+_KEY)/.test(flags));
  const outputs = given(files.filter((option) => written.has(option))).filter((path) => path !== '-');
  const named = command.registeredArguments.flatMap((one, i) =>
    one.name() === 'NAME' ? [] : command.processedArgs[i],
  );
  const inputs = [...named, ...given(files.filter((option) => !written.has(option)))].filter(Boolean);
  inputs.forEach(expectPath);
  if (inputs.filter((path) => path === '-').length > 1)
    fail('invalid-argument', 'only one file can be - (standard input)');
  for (const [i, path] of outputs.entries()) await expectReplaceable(path, [...inputs, ...outputs.slice(0, i)]);
}

/** Adds a command with `--json` and no `--out`. Its `usage` is its name and arguments, and its examples leave out `veilsig`. */
export const defineBare = (parent: Command, usage: string, description: string, ...examples: string[]): Command =>
  parent
    .command(usage)
    .description(description)
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `\nExample:\n${examples.map((example) => `  veilsig ${example}`).join('\n')}`)
    .hook('preAction', checkFiles);

/** Adds a command that prints its result as text or as JSON. */
export const definePrinting = (...definition: Parameters<typeof defineBare>): Command =>
  writes(defineBare(...definition), '--out <FILE>', 'write to this file in place of standard output');

/** Adds a command that prints its result only as JSON. */
export const define = (...definition: Parameters<typeof defineBare>): Command =>
  writes(defineBare(...definition), '--out <FILE>', 'write the result to this file, as JSON', { json: true });

/** Adds the options for what a signature is bound to. */
export const withTerms = (command: Command): Command =>
  command
    .option('--scope <S>', 'such as a ballot or a day. In schemes with tags, a member has one tag in it')
    .option('--link <L>', 'such as a thread, in which a member has one pseudonym (membership)')
    .option('--disclose <NAME=VALUE>', 'an attribute that the signature shows (membership; repeatable)', anotherPair);

export const termsOf = ({ scope, link, disclose }: Terms): Terms => ({ scope, link, disclose });
