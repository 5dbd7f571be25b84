import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const MANY_FILES = 500;
const LARGE_HEAP_BYTES = 64 * 1024 * 1024;

/**
 * Left alone, V8 lets the heap grow to four times what is alive. It also learns from the first logs, which wait for
 * their year, that all logs live long, and then frees the later ones late. The result stops both, once the files read
 * so far or the heap call for it: other inputs would only be slower.
 */
export function heapKeeper(): (files: number) => void {
  let isTuned = false;
  return (files) => {
    if (isTuned || (files < MANY_FILES && getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES)) return;
    isTuned = true;
    setFlagsFromString('--heap-growing-percent=60');
    setFlagsFromString('--no-allocation-site-pretenuring');
  };
}
