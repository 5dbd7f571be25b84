import { MARK, type Redactor } from '../../../base/redact/mark.ts';
import { redactPart } from '../../../base/redact/parts.ts';

/** How much of a record is redacted before a part of it is kept. */
export const EXAMINED_BYTES = 64 * 1024;

/** Something that was taken from a record's text, redacted as it is within the whole record. */
export function redactedWithin(part: string, logged: string, plain: string, redact: Redactor): string {
  // A user's pattern is written for the record as it was logged, and the part may stand only in its text.
  const opening = logged.slice(0, EXAMINED_BYTES);
  const whole = opening.includes(part) ? opening : plain.slice(0, EXAMINED_BYTES);
  // What was put together is looked up piece by piece. What the record does not hold cannot be vouched for.
  const within = (piece: string): string => (whole.includes(piece) ? redactPart(whole, piece, redact) : MARK);
  const redacted = whole.includes(part) ? within(part) : part.replace(/[^/ ]+/g, within);
  // A copy, since a substring would keep its whole record in memory.
  return Buffer.from(redacted).toString();
}
