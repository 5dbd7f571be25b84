import { MARK } from '../../../base/redact/mark.ts';
import { holds, recallKey, rememberKey } from '../kernel/kernel.ts';
import { mask } from './masker.ts';
import { MAX_MESSAGE_BYTES, outlineOf } from './outline.ts';

// A template is a function of the outline alone, and a log has few outlines, so the key of each is remembered. Each
// slot holds the hash of an outline and its key; a newcomer takes the slot over.
const SLOTS = 1 << 14;
const remembered = new Float64Array(2 * SLOTS).fill(-1);

function keyByOutline(bytes: Buffer, start: number, end: number): number {
  const outline = outlineOf(bytes, start, end);
  const hash = outline.hash();
  const slot = 2 * (hash & (SLOTS - 1));
  if (remembered[slot] !== hash) {
    remembered[slot] = hash;
    remembered[slot + 1] = mask(outline).hash();
  }
  return remembered[slot + 1] as number;
}

/** A 53-bit hash of the template of the message in `bytes[start, end)`. It depends on those bytes alone. */
export function patternKeyOf(bytes: Buffer, start: number, end: number): number {
  if (!holds(bytes) || end < start) return keyByOutline(bytes, start, end);
  const recalled = recallKey(start, Math.min(end, start + MAX_MESSAGE_BYTES));
  if (recalled >= 0) return recalled;
  const key = keyByOutline(bytes, start, end);
  rememberKey(key);
  return key;
}

/**
 * The message with `<*>` for its variables and its secrets. It must be redacted already.
 */
export function templateOf(redacted: string): string {
  const bytes = Buffer.from(redacted.replaceAll(MARK, '0'));
  const template = mask(outlineOf(bytes, 0, bytes.length));
  return template.bytes.toString('utf8', 0, template.length);
}

export function patternIdOf(key: number): string {
  // In halves, since V8 is slow to write a number that is no small integer.
  const half = (value: number): string => (value | 0).toString(16).padStart(7, '0');
  return half(key / 2 ** 28) + half(key % 2 ** 28);
}
