import { abridged } from '../../../base/abridge.ts';
import { isoOrNull } from '../../../model/common.ts';
import type { Evidence } from '../../../model/incidents.ts';
import type { Neighbour, Quote, Surroundings } from '../../read/record-view.ts';

const MOST_CHARS = 1600;
const MOST_NEIGHBOUR_CHARS = 300;

/** A quoted record with those around it, redacted and bounded. */
export function evidenceOf(quote: Quote, path: string, role: Evidence['role'], near?: Surroundings): Evidence {
  const { line, offset, time, text } = quote;
  const shown = (neighbour: Neighbour): { line: number; text: string } => ({
    line: neighbour.line,
    text: abridged(neighbour.text.redacted(), MOST_NEIGHBOUR_CHARS),
  });
  return {
    path,
    line,
    offset,
    time: isoOrNull(time),
    text: abridged(text.redacted(), MOST_CHARS),
    role,
    ...(near && { before: near.before.map(shown), after: near.after.map(shown) }),
  };
}
