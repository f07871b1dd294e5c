// `npm run bench:merge -- --out DIR REPORT...`: puts the runs of several reports into one.
import { argumentsOf, command, UsageError, userPath } from '../cli/usage.js';
import { merge, readReport, writeReport } from '../report/files.js';

const USAGE =
  'Usage: npm run bench:merge -- --out DIR REPORT...\nEach REPORT is a report.json, or a folder that has one.';

await command(() => {
  const { values, positionals } = argumentsOf(USAGE, Number.POSITIVE_INFINITY, ['out']);
  if (!values.out || positionals.length === 0) throw new UsageError(USAGE);
  const report = merge(positionals.map((path) => readReport(userPath(path))));
  writeReport(userPath(values.out), report);
  console.log(`Merged ${report.runs.length} runs into ${values.out}`);
  return 0;
});
