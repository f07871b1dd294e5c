import { GCProfiler, getHeapStatistics } from 'node:v8';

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
