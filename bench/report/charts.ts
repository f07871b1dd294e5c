// What the charts of report.html show, as plain data.
import { backendOf, idOf } from '../suite/plan.js';
import { type CaseResult, type ContenderResult, labelOf, type Run } from '../suite/report.js';
import { PUBLISHED } from './papers.js';

export interface Chart {
  /** Its name in the figure's menu. */
  name: string;
  type: 'bar' | 'line' | 'scatter';
  x: string;
  y?: string;
  labels?: string[];
  datasets: { label: string; data: unknown[] }[];
}

export interface Section {
  title: string;
  note: string;
  charts: Chart[];
}

export type Labelled = Run & { label: string };

const unique = <T>(items: T[]): T[] => [...new Set(items)];

/** Runs of the same target and mode are numbered. */
export function labelled(runs: Run[]): Labelled[] {
  return runs.map((run) => {
    const alike = runs.filter((other) => labelOf(other) === labelOf(run));
    return { ...run, label: labelOf(run) + (alike.length > 1 ? ` #${alike.indexOf(run) + 1}` : '') };
  });
}

const contendersOf = (run: Run, id: string): ContenderResult[] =>
  run.cases.find((result) => idOf(result) === id)?.contenders ?? [];

export const idsOf = (runs: Run[], wanted: (result: CaseResult) => boolean = () => true): string[] =>
  unique(runs.flatMap(({ cases }) => cases.filter(wanted).map(idOf)));

const fastest = (run: Run, id: string, name: string): number | null =>
  contendersOf(run, id).find((contender) => contender.name === name)?.time.min ?? null;

const namesIn = (runs: Run[], id: string): string[] =>
  unique(runs.flatMap((run) => contendersOf(run, id).map(({ name }) => name)));

const isWarm = ({ contenders }: CaseResult): boolean => contenders.some(({ cold }) => !cold);

const sideBySide = (runs: Labelled[]): Chart[] =>
  idsOf(runs, isWarm).map((id) => ({
    name: id,
    type: 'bar',
    x: 'µs per operation',
    labels: runs.map(({ label }) => label),
    datasets: namesIn(runs, id).map((label) => ({ label, data: runs.map((run) => fastest(run, id, label)) })),
  }));

function speedUp(run: Run, id: string): number | null {
  const wasm = fastest(run, id, 'wasm');
  const js = fastest(run, id, 'js') ?? fastest(run, id, 'js: immutable BigInt');
  return wasm && js ? js / wasm : null;
}

function wasmAgainstJs(runs: Labelled[]): Chart[] {
  const ids = idsOf(runs, isWarm).filter((id) => runs.some((run) => speedUp(run, id)));
  const familyOf = (id: string): string => id.split('/')[0];
  return unique(ids.map(familyOf)).map((name) => {
    const labels = ids.filter((id) => familyOf(id) === name);
    const datasets = runs.map((run) => ({ label: run.label, data: labels.map((id) => speedUp(run, id)) }));
    return { name, type: 'bar', x: 'time of js over time of wasm', labels, datasets };
  });
}

const warmUp = (runs: Labelled[]): Chart[] =>
  idsOf(runs, ({ contenders }) => contenders.some(({ cold }) => cold)).map((id) => ({
    name: id,
    type: 'line',
    x: 'signature',
    y: 'ms',
    datasets: runs.flatMap((run) =>
      contendersOf(run, id).map(({ name, cold }) => ({
        label: `${run.label}: ${name}`,
        data: cold?.runsMs.map((y, i) => ({ x: i + 1, y })) ?? [],
      })),
    ),
  }));

function collection(runs: Labelled[]): Chart[] {
  const datasets = runs
    .map(({ label, cases }) => ({
      label,
      data: cases.flatMap((result) =>
        result.contenders.flatMap(({ name, bytes: { value: x }, pauseUs: { value: y } }) =>
          x && y ? { x, y, name: `${idOf(result)}, ${name}` } : [],
        ),
      ),
    }))
    .filter(({ data }) => data.length);
  return datasets.length
    ? [{ name: 'all cases', type: 'scatter', x: 'bytes allocated', y: 'µs paused', datasets }]
    : [];
}

function againstPapers(runs: Labelled[]): Chart[] {
  const ours = (run: Run, id: string): number | null => {
    const best = contendersOf(run, id).find(({ name }) => backendOf(name));
    return best ? best.time.min / 1000 : null;
  };
  const shown = PUBLISHED.filter((figure) => runs.some((run) => ours(run, figure.ours)));
  const datasets = [
    { label: 'published, on other hardware', data: shown.map(({ ms }) => ms) },
    ...runs.map((run) => ({ label: run.label, data: shown.map((figure) => ours(run, figure.ours)) })),
  ];
  return shown.length ? [{ name: 'all', type: 'bar', x: 'ms', labels: shown.map(({ work }) => work), datasets }] : [];
}

export const sectionsOf = (runs: Labelled[]): Section[] => [
  { title: 'Engines side by side', note: 'The fastest batch. Shorter is better.', charts: sideBySide(runs) },
  {
    title: 'wasm against JavaScript',
    note: 'Above 1, wasm wins. It needs both backends.',
    charts: wasmAgainstJs(runs),
  },
  { title: 'Warm-up', note: 'Each of the first 100 signatures in a new thread.', charts: warmUp(runs) },
  {
    title: 'Collection against allocation',
    note: 'Per operation, for each contender that caused a collection. It needs --gc.',
    charts: collection(runs),
  },
  {
    title: 'Published figures',
    note: 'On other hardware, curves and security levels: for context, and no measure of a speed-up.',
    charts: againstPapers(runs),
  },
];
