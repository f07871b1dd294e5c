// Energy per operation from a real counter: what a busy window used, less what an idle one used in the same time.
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../suite/errors.js';
import type { EnergyEdge } from '../suite/jobs.js';
import { type Figure, missing } from '../suite/report.js';
import type { Meter } from '../targets/target.js';

const LEAST_STEPS = 20;
const READINGS_PER_WINDOW = 100;

/** The processor package of a Linux machine. */
export function raplMeter(dir = '/sys/class/powercap/intel-rapl:0'): Meter {
  const microjoules = async (file: string): Promise<number> =>
    Number(
      await readFile(`${dir}/${file}`, 'utf8').catch(({ code }) => {
        throw new Error(code === 'EACCES' ? 'only root may read the RAPL counter' : 'this machine has no RAPL counter');
      }),
    );
  let last: number | undefined;
  let total = 0;
  return {
    windowMs: 1000,
    async read() {
      const now = await microjoules('energy_uj');
      last ??= now;
      total += now - last + (now < last ? await microjoules('max_energy_range_uj') : 0);
      last = now;
      return total / 1e6;
    },
  };
}

/** The whole of an Android device, from its battery's charge counter. */
export function batteryMeter(shell: (command: string) => Promise<Buffer>): Meter {
  let last: number | undefined;
  let total = 0;
  return {
    windowMs: 60_000,
    async read() {
      const text = (await shell('dumpsys battery')).toString();
      const field = (name: string): number => Number(new RegExp(`^\\s*${name}: (\\d+)`, 'm').exec(text)?.[1]);
      if (text.includes('UPDATES STOPPED')) throw new Error('the battery state is frozen: run `dumpsys battery reset`');
      if (/powered: true/.test(text)) throw new Error('the device is charging: unplug it, and use adb over Wi-Fi');
      const [microampHours, millivolts] = [field('Charge counter'), field('voltage')];
      if (!microampHours || !millivolts) throw new Error('the device has no charge counter');
      total += ((last ?? microampHours) - microampHours) * millivolts * 3.6e-6;
      last = microampHours;
      return total;
    },
  };
}

interface Reading {
  ms: number;
  joules: number;
  /** How many times the counter has been seen to move. */
  steps: number;
}

type Marked = EnergyEdge & Reading;

function perOperation(marks: Marked[]): Figure {
  const over = (edge: EnergyEdge['edge'], key: keyof Reading): number =>
    marks.reduce((total, mark, i) => (mark.edge === edge ? total + mark[key] - marks[i - 1][key] : total), 0);
  const steps = over('end', 'steps');
  if (steps < LEAST_STEPS)
    return missing(`the counter moved ${steps} times, and ${LEAST_STEPS} are needed: raise --window`);
  const extra = over('end', 'joules') - (over('start', 'joules') / over('start', 'ms')) * over('end', 'ms');
  const units = marks[0].units * marks.filter(({ edge }) => edge === 'end').length;
  return extra > 0 ? { value: extra / units } : missing('the busy windows used no more than the idle ones');
}

/** Reads a meter all through a pass, to see how often it moves, and at each edge that the pass announces. */
export class EnergyLog {
  readonly #meter: Meter;
  readonly #marks: Marked[] = [];
  #last: Promise<Reading> = Promise.resolve({ ms: 0, joules: 0, steps: 0 });
  #stopped = false;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** One at a time. After a failure, every reading fails. */
  #read(): Promise<Reading> {
    this.#last = this.#last.then(async (before) => {
      const joules = await this.#meter.read();
      return { ms: performance.now(), joules, steps: before.steps + Number(joules !== before.joules) };
    });
    return this.#last;
  }

  async #sample(periodMs: number): Promise<void> {
    while (!this.#stopped) await Promise.all([this.#read(), sleep(periodMs)]);
  }

  /** Runs a pass, and returns each contender's figure. If the meter fails, they all say why. */
  async record(
    pass: (mark: (edge: EnergyEdge) => Promise<void>) => Promise<void>,
  ): Promise<(id: string, contender: string) => Figure> {
    try {
      await this.#read();
      this.#sample(this.#meter.windowMs / READINGS_PER_WINDOW).catch(() => undefined);
      await pass(async (edge) => void this.#marks.push({ ...edge, ...(await this.#read()) }));
    } catch (error) {
      if (await this.#last.then(Boolean, () => false)) throw error;
      return () => missing(messageOf(error));
    } finally {
      this.#stopped = true;
    }
    return (id, contender) => {
      const marks = this.#marks.filter((mark) => mark.id === id && mark.contender === contender);
      return marks.at(-1)?.edge === 'end' ? perOperation(marks) : missing('this case has no energy window');
    };
  }
}
