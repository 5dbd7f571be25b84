import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const MIB = 1024 * 1024;

/** Each stage begins once so many files are read, or so many bytes kept. */
const STAGES = [
  { files: 500, bytes: 28 * MIB, flags: ['--heap-growing-percent=50', '--no-allocation-site-pretenuring'] },
  { files: Number.POSITIVE_INFINITY, bytes: 80 * MIB, flags: ['--heap-growing-percent=20'] },
];

function keptBytes(): number {
  return getHeapSpaceStatistics().find((space) => space.space_name === 'old_space')?.space_used_size ?? 0;
}

/**
 * Left alone, V8 lets the heap grow to four times what is alive. It also learns from the first logs, which wait for
 * their year, that all logs live long, and then frees the later ones late. The function that this returns stops both,
 * once the files read so far or the heap call for it. Other inputs would only be slower.
 */
export function heapKeeper(): (files: number) => void {
  let next = 0;
  return (files) => {
    const stage = STAGES[next];
    if (!stage || (files < stage.files && keptBytes() < stage.bytes)) return;
    next++;
    for (const flag of stage.flags) setFlagsFromString(flag);
  };
}
