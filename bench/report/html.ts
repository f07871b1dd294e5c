// report.html: one file that needs no network. Its tables work without scripts.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { idOf } from '../suite/plan.js';
import { COSTS, type Report } from '../suite/report.js';
import { idsOf, type Labelled, labelled, type Section, sectionsOf } from './charts.js';
import { PUBLISHED } from './papers.js';
import { COST_TITLES, coldText, costText, digits, duration, goalText, tiersText } from './text.js';

const STYLE = `:root{color-scheme:light dark}
body{font:16px/1.45 system-ui,sans-serif;max-width:56rem;margin:auto;padding:0 .75rem 2rem;overflow-wrap:anywhere}
h2{margin:2rem 0 .25rem}p{margin:.4rem 0}small{opacity:.8}
select{font:inherit;max-width:100%;padding:.5rem}.chart{position:relative}.wide{overflow-x:auto}
table{border-collapse:collapse;font-size:.875rem;font-variant-numeric:tabular-nums;width:100%}
td,th{padding:.3rem .4rem;border-bottom:1px solid #8884;text-align:right;white-space:nowrap}
td:first-child,th:first-child{text-align:left;white-space:normal;min-width:7rem}
summary{padding:.5rem 0;cursor:pointer}.bad{color:light-dark(#b00020,#ff8a80)}`;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const element = (name: string, text: string, attributes = ''): string =>
  `<${name}${attributes}>${escaped(text)}</${name}>`;
const line = (text: string, bad = false): string => element('p', text, bad ? ' class="bad"' : '');

function table(head: string[], rows: string[][]): string {
  const row = (cells: string[], name: string): string =>
    `<tr>${cells.map((cell) => element(name, cell)).join('')}</tr>`;
  return `<div class="wide"><table>${row(head, 'th')}${rows.map((cells) => row(cells, 'td')).join('')}</table></div>`;
}

function runHtml(run: Labelled): string {
  const about = [run.engine, run.device, tiersText(run), run.flags.join(' '), run.startedAt].filter(Boolean).join('; ');
  return `<p>${element('b', run.label)}<br>${element('small', about)}</p>${run.error ? line(`Failed: ${run.error}`, true) : ''}`;
}

function sectionHtml({ title, note, charts }: Section): string {
  const top = element('h2', title) + line(note);
  if (charts.length === 0) return top + line('This report has no such figures.');
  const options = charts.map(({ name }) => element('option', name)).join('');
  const menu = charts.length > 1 ? `<select aria-label="Case">${options}</select>` : '';
  const canvas = `<div class="chart"><canvas role="img" aria-label="${title}"></canvas></div>`;
  return `<section data-charts="${escaped(JSON.stringify(charts))}">${top}${menu}${canvas}</section>`;
}

const papersHtml = (): string =>
  PUBLISHED.map(({ work, ms, joules, hardware, source }) => {
    const figure = `${work}: ${duration(1000 * ms)}${joules ? `, ${joules} J` : ''}`;
    return `<p>${escaped(figure)}<br>${element('small', `${hardware}. ${source}.`)}</p>`;
  }).join('');

function caseHtml(id: string, runs: Labelled[]): string {
  const found = runs.flatMap((run) =>
    run.cases.filter((result) => idOf(result) === id).map((result) => ({ run, result })),
  );
  const parts = found.flatMap(({ run, result: { contenders, goals, error } }) => {
    const costs = COSTS.filter((cost) => contenders.some((contender) => contender[cost].value !== null));
    const rows = contenders.map((contender) => {
      const { name, ratio, time } = contender;
      const times = [time.median, time.p99, time.mean, time.sd].map(duration);
      return [
        name,
        duration(time.min),
        `${digits(ratio)}×`,
        ...times,
        ...costs.map((cost) => costText(contender, cost)),
      ];
    });
    const costNames = costs.map((cost) => COST_TITLES[cost]);
    return [
      table([run.label, 'fastest', 'ratio', 'median', 'p99', 'mean', 'sd', ...costNames], rows),
      ...contenders.map(({ name, cold }) => (cold ? line(`${name}: ${coldText(cold)}`) : '')),
      ...goals.map((goal) => (goal.ratio === null ? '' : line(goalText(goal), goal.met === false))),
      error ? line(`Failed: ${error}`, true) : '',
    ];
  });
  const missed = found.some(({ result }) => result.goals.some(({ met }) => met === false));
  const bad = found.some(({ result }) => result.error) ? 'failed' : missed && 'a goal missed';
  return `<details>${element('summary', bad ? `${id} (${bad})` : id, bad ? ' class="bad"' : '')}${parts.join('')}</details>`;
}

export function htmlOf(report: Report): string {
  const runs = labelled(report.runs);
  const library = join(dirname(createRequire(import.meta.url).resolve('chart.js')), 'chart.umd.min.js');
  const scripts = [library, new URL('draw.js', import.meta.url)].map((file) => readFileSync(file, 'utf8'));
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>Veilsig benchmarks</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<h1>Veilsig benchmarks</h1>
${runs.map(runHtml).join('\n')}
${sectionsOf(runs.filter(({ cases }) => cases.length))
  .map(sectionHtml)
  .join('\n')}
<details><summary>The published figures and their sources</summary>${papersHtml()}</details>
<h2>Every case</h2>
${idsOf(runs)
  .map((id) => caseHtml(id, runs))
  .join('\n')}
${scripts.map((script) => `<script>${script.replace(/\/\/# sourceMappingURL=.*/, '')}</script>`).join('\n')}
</html>
`;
}
