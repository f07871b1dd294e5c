// Looks figures up in the report. A figure that is absent is an error, so no table has a hole.
import { backendOf, idOf } from '../suite/plan.js';
import type { ContenderResult, Run } from '../suite/report.js';
import type { Statistics } from '../suite/statistics.js';
import type { FiguresReport, Part } from './report.js';

function present<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`the report lacks ${what}: see npm run bench:figures -- --help`);
  return value;
}

/** A target, with its JIT mode after a space unless that is `all`. */
const placeOf = ({ target, jit }: Run): string => (jit === 'all' ? target : `${target} ${jit}`);

export class Reader {
  /** The parts that were quoted so far. */
  readonly quoted = new Map<string, Part>();
  readonly #report: FiguresReport;

  constructor(report: FiguresReport) {
    this.#report = report;
  }

  part(name: string): Part {
    const part = present(this.#report.parts[name], `the part ${name}`);
    this.quoted.set(name, part);
    return part;
  }

  /** Every part of the report, but for these. */
  parts(except: string[]): Part[] {
    return Object.keys(this.#report.parts)
      .filter((name) => !except.includes(name))
      .map((name) => this.part(name));
  }

  value(part: string, line: string, name: string): number {
    return present(this.part(part).values[line]?.[name], `"${name}" of "${line}" in the part ${part}`);
  }

  /** The engine's name and major version, in `part` if one is given. */
  engine(place: string, part?: string): string {
    const run = this.#report.runs.find((one) => placeOf(one) === place && one.part === (part ?? one.part));
    return present(run, `a run on ${place}`).engine.replace(/(?<=^(Node|Chromium|Firefox) \d+)\..*/, '');
  }

  /** The fixed loop of each case that ran with all JIT tiers. */
  yardsticks(): Statistics[] {
    const runs = this.#report.runs.filter(({ jit }) => jit === 'all');
    return runs.flatMap(({ cases }) => cases.flatMap(({ yardstick }) => yardstick ?? []));
  }

  /** `id` is `<name> <suite>`, or the name alone on BLS12-381. */
  contenders(place: string, id: string): ContenderResult[] {
    const found = this.#report.runs
      .filter((run) => placeOf(run) === place)
      .flatMap(({ part, cases }) => cases.map((result) => ({ part, result })))
      .filter(({ result }) => [id, `${id} bls12-381`].includes(idOf(result)));
    if (found.length > 1) throw new Error(`${id} was measured twice on ${place}, so it has two times`);
    const { part, result } = present(found.at(0), `${id} on ${place}`);
    this.part(part);
    return result.contenders;
  }

  contender(place: string, id: string, name: string): ContenderResult {
    const found = this.contenders(place, id).find((contender) => contender.name === name);
    return present(found, `"${name}" in ${id} on ${place}`);
  }

  /** Microseconds in the fastest batch. */
  time(place: string, id: string, name = 'wasm'): number {
    return this.contender(place, id, name).time.min;
  }

  /** The same for the fastest of the other libraries and their settings. */
  bestPeer(place: string, id: string): number {
    const times = this.contenders(place, id).flatMap(({ name, time }) => (backendOf(name) ? [] : time.min));
    return present(times.sort((a, b) => a - b).at(0), `a peer in ${id} on ${place}`);
  }
}
