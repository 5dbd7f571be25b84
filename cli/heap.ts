import { setFlagsFromString } from 'node:v8';

/** Once a flag has changed, Node compiles its own modules afresh, which a small input would feel. */
export const LARGE_INPUT_BYTES = 4 * 1024 * 1024;

/**
 * Left alone, V8 lets the heap grow to four times what is alive. It also learns from the first logs, which wait for
 * their year, that all logs live long, and then frees the later ones late.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=100');
  setFlagsFromString('--no-allocation-site-pretenuring');
}
