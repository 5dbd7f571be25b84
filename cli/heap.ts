import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const MANY_FILES = 500;
const MUCH_KEPT_BYTES = 28 * 1024 * 1024;

function keptBytes(): number {
  return getHeapSpaceStatistics().find((space) => space.space_name === 'old_space')?.space_used_size ?? 0;
}

/**
 * Left alone, V8 lets the heap grow to four times what is alive. It also learns from the first logs, which wait for
 * their year, that all logs live long, and then frees the later ones late. The function that this returns stops both,
 * once the files read so far or the heap call for it. Other inputs would only be slower.
 */
export function heapKeeper(): (files: number) => void {
  let isTuned = false;
  return (files) => {
    if (isTuned || (files < MANY_FILES && keptBytes() < MUCH_KEPT_BYTES)) return;
    isTuned = true;
    setFlagsFromString('--heap-growing-percent=50');
    setFlagsFromString('--no-allocation-site-pretenuring');
  };
}
