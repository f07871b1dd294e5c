// `npm run bench:compare OLD NEW`: prints Markdown, and fails on a regression.
import { argumentsOf, command, numberOf, UsageError, userPath } from '../cli/usage.js';
import { compare, markdown } from '../report/compare.js';
import { readReport } from '../report/files.js';

const USAGE = `Usage: npm run bench:compare -- OLD NEW [--tolerance PERCENT]
Each is a report.json, or a folder that has one. The tolerance is 15 by default.
Exit status: 1 for a regression or a new failure, 2 if the reports cannot be compared.`;

await command(() => {
  const { values, positionals } = argumentsOf(USAGE, 2, ['tolerance']);
  if (positionals.length !== 2) throw new UsageError(USAGE);
  const [before, after] = positionals.map((path) => readReport(userPath(path)));
  const comparison = compare(before, after, (numberOf('tolerance', values.tolerance, 0, 1000) ?? 15) / 100);
  const { changes, failures } = comparison;
  if (changes.length + failures.length === 0) throw new UsageError('the reports have no timed case on the same target');
  console.log(markdown(comparison));
  return failures.length || changes.some(({ verdict }) => verdict === 'slower') ? 1 : 0;
});
