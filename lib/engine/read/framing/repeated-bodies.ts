// A program in trouble says the same thing again and again. The text of such a record is made once, and each question
// about it is answered once. Each slot has the hash of the body that came last; a newcomer takes the slot over.
import type { Redactor } from '../../../base/redact/mark.ts';
import type { Format } from '../formats/format.ts';
import { hashOf, holds } from '../kernel/kernel.ts';
import type { Extract } from '../record-view.ts';

const SLOTS = 512;
const LONGEST_BODY = 2048;

/** What is known of a body that has come before. Its text and its answers are not redacted. */
export class RepeatedBody {
  text: string | undefined = undefined;
  /** How each part that was taken from it is shown. */
  readonly parts = new Map<string, string>();
  private readonly answers = new Map<unknown, Extract>();

  constructor(
    readonly format: Format,
    readonly redact: Redactor,
  ) {}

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
export function repeatedBodyAt(
  bytes: Buffer,
  start: number,
  end: number,
  format: Format,
  redact: Redactor,
): RepeatedBody | undefined {
  if (!holds(bytes) || end < start || end - start > LONGEST_BODY) return undefined;
  const hash = hashOf(start, end);
  const slot = hash & (SLOTS - 1);
  const known = bodies[slot];
  if (hashes[slot] !== hash) {
    hashes[slot] = hash;
    bodies[slot] = undefined;
  } else if (known?.format !== format || known.redact !== redact) bodies[slot] = new RepeatedBody(format, redact);
  return bodies[slot];
}
