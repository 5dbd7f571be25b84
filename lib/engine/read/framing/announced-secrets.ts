import { Byte } from '../../../base/bytes.ts';
import { LeadIn } from '../../../base/redact/lead-in.ts';
import type { Redactor } from '../../../base/redact/mark.ts';
import type { Header } from '../formats/format.ts';
import { text } from '../formats/text.ts';
import { BLANK, COLON, DASH } from '../patterns/byte-classes.ts';

interface LoggedRecord {
  bytes: Buffer;
  start: number;
  end: number;
  indent: number;
  header: Header;
}

const LONGEST_LEAD_IN = 128;
const ENDS_OPEN = new Uint8Array(256);
for (const byte of Buffer.from(':|>-[{\\')) ENDS_OPEN[byte] = 1;

/** Most records are ruled out by their first and last byte. */
function mayAnnounce(bytes: Buffer, start: number, end: number): boolean {
  if (end - start > LONGEST_LEAD_IN) return false;
  if (ENDS_OPEN[bytes[end - 1] as number] === 1 || bytes[start] === DASH || bytes[start] === BLANK) return true;
  if (bytes[start - 2] === BLANK && bytes[start] === Byte.Quote) return true;
  if (bytes[start + 5] === COLON && bytes.toString('latin1', start, start + 5) === 'value') return true;
  if (bytes[start - 2] !== DASH && bytes[start - 1] !== DASH) return false;
  // After a dash that the header took for its own, only a single word is an item of a list.
  let at = start;
  while (at < end && bytes[at] !== BLANK) at++;
  return at === end;
}

/**
 * Takes a secret out of a record where only the records before it show that it is one. Nothing later could, since
 * records are quoted and searched one by one.
 */
export class AnnouncedSecrets {
  private readonly leadIn: LeadIn;

  constructor(redact: Redactor) {
    this.leadIn = new LeadIn(redact);
  }

  remove(record: LoggedRecord): void {
    const { bytes, header } = record;
    const isText = header.format === text;
    let start = record.start + (isText ? header.bodyStart : header.messageStart);
    const end = record.start + header.messageEnd;
    if (end <= start || !(this.leadIn.isOpen || record.indent > 0 || mayAnnounce(bytes, start, end))) return;
    // A header takes the indentation and the dashes that follow it.
    while (start > record.start && (bytes[start - 1] === BLANK || bytes[start - 1] === DASH)) start--;
    const indent = start === record.start ? record.indent : 0;
    const shown = this.leadIn.next(' '.repeat(indent) + bytes.toString('utf8', start, end))?.slice(indent);
    if (shown === undefined) return;
    const line = Buffer.from(shown);
    record.bytes = Buffer.concat([bytes.subarray(record.start, start), line, bytes.subarray(end, record.end)]);
    header.messageStart = start - record.start + line.length - Buffer.byteLength(shown.trimStart());
    header.messageEnd = start - record.start + line.length;
    header.bodyStart = Math.min(header.bodyStart, header.messageStart);
    record.start = 0;
    record.end = record.bytes.length;
  }
}
