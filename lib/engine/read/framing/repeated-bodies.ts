// A program in trouble says the same thing again and again. The text of such a record is made once, and each question
// about it is answered once. Each slot has the hash of the body that came last; a newcomer takes the slot over. As with
// patterns, bodies with one 53-bit hash are taken to be the same.
import type { Format } from '../formats/format.ts';
import { hashOf, holds } from '../kernel/kernel.ts';
import type { Extract } from '../record-view.ts';

const SLOTS = 512;
const LONGEST_BODY = 2048;

/** What is known of a body that has come before. Its text and its answers are not redacted: each record does that. */
export class RepeatedBody {
  text: string | undefined = undefined;
  private readonly answers = new Map<unknown, Extract>();

  constructor(readonly format: Format) {}

  answer<Found extends Extract>(find: (text: string) => Found, text: string): Found {
    const known = this.answers.get(find);
    if (known !== undefined || this.answers.has(find)) return known as Found;
    const found = find(text);
    this.answers.set(find, found);
    return found;
  }
}

const hashes = new Float64Array(SLOTS).fill(-1);
const bodies = new Array<RepeatedBody | undefined>(SLOTS).fill(undefined);

/** Undefined the first time, so that the bodies that never come again cost only their hash. */
export function repeatedBodyAt(bytes: Buffer, start: number, end: number, format: Format): RepeatedBody | undefined {
  if (!holds(bytes) || end < start || end - start > LONGEST_BODY) return undefined;
  const hash = hashOf(start, end);
  const slot = hash & (SLOTS - 1);
  if (hashes[slot] !== hash) {
    hashes[slot] = hash;
    bodies[slot] = undefined;
  } else if (bodies[slot]?.format !== format) bodies[slot] = new RepeatedBody(format);
  return bodies[slot];
}
