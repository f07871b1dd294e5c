import { join } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { definePrinting } from '../define.js';
import { readValue } from '../files/read.js';
import { expectGroup } from '../group/folder.js';
import { FILES } from '../group/layout.js';
import { messagesOf } from '../group/messages.js';
import { membershipOf } from '../membership.js';
import { another } from '../names.js';
import { type Output, printAll } from '../output.js';
import { counted, note, shown } from '../terminal.js';

const between =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };

const matching =
  (pattern: RegExp, advice: string) =>
  (text: string): string => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(advice);
  };

const port = between(0, 65_535);
/** Node takes an empty host, as from an unset variable, for every address. */
const host = matching(/^[\w.:%-]+$/, 'It must be an address or a host name, such as 0.0.0.0.');
const topic = matching(/^[\w-]{1,64}$/, 'It must have from 1 to 64 letters, digits, - and _.');
const period = matching(/^(\d{4}-\d\d-\d\d(T\d\d)?|ever)$/, 'Write it as 2027-01-05, 2027-01-05T14 or ever.');
/** A browser sends an origin in just this form, so no other would ever match. */
const origin = (text: string, earlier?: string[]): string[] => {
  const url = URL.parse(text);
  if (url?.host && !url.host.includes('*') && url.href.replace(/\/$/, '') === `${url.protocol}//${url.host}`)
    return another(`${url.protocol}//${url.host}`, earlier);
  throw new InvalidArgumentError('It must be a scheme and host with no path, such as https://app.example.');
};

/** Text is escaped further than JSON needs, so that a terminal acts on none of it and no reader splits a line. */
const lineOf = (fields: object): string => shown(JSON.stringify(fields));

async function messages(dir: string, options: Output & { topic?: string; period?: string }): Promise<void> {
  expectGroup(dir);
  const groupKey = await readValue(join(dir, FILES.groupKey), 'group-key');
  await membershipOf(groupKey, 'service');
  let count = 0;
  async function* pieces(): AsyncGenerator<string> {
    for await (const posted of messagesOf(dir, groupKey, options)) {
      yield options.json ? `${count ? ',' : '['}\n${lineOf(posted)}` : `${lineOf(posted)}\n`;
      count++;
    }
    if (options.json) yield `${count ? '' : '['}\n]\n`;
  }
  await printAll(options, pieces());
  note(`Exported ${counted(count, 'message')}.`);
}

export function addServe(program: Command): void {
  const about = 'take joins and messages over HTTP, and print the address (membership)';
  const examples = ['serve group --topic reports --limit 3', 'serve group --posting-only --metrics-port 9464'];
  const per = new Option('--per <PERIOD>', 'the period, in UTC (default: day)');
  definePrinting(program, 'serve <DIR>', about, ...examples)
    .optionsGroup(
      'The policy, which must be that of the clients. An option that is left out stays as it was in the topic:',
    )
    .option('--topic <NAME>', 'what the limit applies to (default: messages)', topic)
    .option('--limit <N>', 'messages for each member and period (default: 5)', between(1, 1000))
    .addOption(per.choices(['hour', 'day', 'week', 'ever']))
    .option('--message-bytes <N>', 'the longest message (default: 16384)', between(1, 2 ** 20))
    .optionsGroup('The server:')
    .option('--host <ADDRESS>', 'where it listens', host, '127.0.0.1')
    .option('--port <N>', '0 takes any free port', port, 8080)
    .option('--origin <URL>', 'another origin whose pages may call it (repeatable)', origin)
    .option('--posting-only', 'take no joins or refreshes, and read no issuer.key')
    .option(
      '--keep-days <N>',
      'delete new messages so many days after their period (default: never)',
      between(1, 36_500),
    )
    .option('--workers <N>', 'threads that verify (default: one for each core, up to 8)', between(1, 256))
    .option('--timeout <SECONDS>', 'how long a request may take to arrive', between(1, 3600), 30)
    .optionsGroup('Prometheus:')
    .option('--metrics-port <N>', 'serve /metrics on this port of its own (default: none)', port)
    .option('--metrics-host <ADDRESS>', 'where that listens', host, '127.0.0.1')
    .option('--metrics-step <SECONDS>', 'how often counts move, which dates a message', between(1, 86_400), 3600)
    .action(async (dir, options) => (await import('../serve/run.js')).serve(dir, options));

  const exporting = 'print what serve has accepted, as an archive in JSON Lines (membership)';
  definePrinting(program, 'messages <DIR>', exporting, 'messages group --out archive.jsonl')
    .option('--topic <NAME>', 'only those of this topic', topic)
    .option('--period <PERIOD>', 'only those of this period, such as 2027-01-05', period)
    .action(messages);
}
