// Firefox's collections, from the markers of the Gecko profiler.
import type { Trace } from '../targets/target.js';
import { bytesFrom } from './gc.js';

interface Thread {
  stringTable: string[];
  markers: { schema: Record<string, number>; data: unknown[][] };
}

interface Profile {
  threads: Thread[];
  processes?: Profile[];
}

interface Marker {
  name: string;
  startTime: number;
  endTime: number;
  data?: { name?: string; nursery?: { bytes_used?: number } };
}

export const profilerVariables = (file: string): NodeJS.ProcessEnv => ({
  MOZ_PROFILER_STARTUP: '1',
  MOZ_PROFILER_SHUTDOWN: file,
  MOZ_PROFILER_STARTUP_FEATURES: 'nostacksampling',
  MOZ_PROFILER_STARTUP_FILTERS: 'DOM Worker',
});

const threadsOf = ({ threads, processes = [] }: Profile): Thread[] => [...threads, ...processes.flatMap(threadsOf)];

const markersOf = ({ stringTable, markers: { schema, data } }: Thread): Marker[] =>
  data.map((row) => ({
    name: stringTable[row[schema.name] as number],
    startTime: row[schema.startTime] as number,
    endTime: row[schema.endTime] as number,
    data: row[schema.data] as Marker['data'],
  }));

export function firefoxTrace(profile: Profile): Trace {
  const threads = threadsOf(profile).map(markersOf);
  return ({ mark }) => {
    for (const markers of threads) {
      const [start, end] = ['start', 'end'].map((edge) => markers.find(({ data }) => data?.name === `${mark} ${edge}`));
      if (!start || !end) continue;
      const pauses = markers.filter(
        ({ name, startTime }) =>
          (name === 'GCMinor' || name === 'GCSlice') && startTime > start.startTime && startTime < end.startTime,
      );
      return {
        pausesMs: pauses.map(({ startTime, endTime }) => endTime - startTime),
        bytes: bytesFrom(pauses.flatMap(({ data }) => data?.nursery?.bytes_used ?? [])),
      };
    }
    return 'the profile does not hold this window';
  };
}
