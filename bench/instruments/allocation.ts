import { GCProfiler, getHeapStatistics } from 'node:v8';
import { medianOf } from '../suite/statistics.js';

/** Bytes that one call allocates on the JavaScript heap, once it is warm. */
export function allocatedBy(work: () => unknown, count: number): number {
  for (let i = 0; i < count; i++) work();
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  for (let i = 0; i < count; i++) work();
  let total = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    total += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return total / count;
}

/** Bytes of array buffers that one call allocates outside the heap. The median leaves out calls that met a collection. */
export function buffersOf(work: () => unknown): number {
  const sizes = Array.from({ length: 15 }, () => {
    const before = process.memoryUsage().arrayBuffers;
    work();
    return process.memoryUsage().arrayBuffers - before;
  });
  return medianOf(sizes);
}
