import { TEXT } from './assembly/layout.ts';
import { wasm } from './instance.ts';

// Each of these works on a range of the chunk that the kernel `holds`.

/** A 53-bit hash. */
export function hashOf(start: number, end: number): number {
  return wasm.hashOf(TEXT + start, TEXT + end);
}

/** Where the first colon of a clock may next be; `end` or more if nowhere. */
export function clockFrom(from: number, end: number): number {
  return wasm.nextClock(TEXT + from, TEXT + end) - TEXT;
}

/** The key that was remembered for a message of this shape; negative if none. */
export function recallKey(start: number, end: number): number {
  return wasm.recallKey(TEXT + start, TEXT + end);
}

/** Remembers the key of the message that was last not recalled. */
export function rememberKey(key: number): void {
  wasm.rememberKey(key);
}
