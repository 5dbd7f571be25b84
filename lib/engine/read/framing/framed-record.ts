import { abridged } from '../../../base/abridge.ts';
import type { Redactor } from '../../../base/redact/mark.ts';
import { redactPart, redactRange } from '../../../base/redact/parts.ts';
import { redactSecrets } from '../../../base/redact/secrets.ts';
import { type LevelRank, UNKNOWN } from '../../../model/level.ts';
import type { Fields } from '../../../model/record.ts';
import { type Decoded, Header } from '../formats/format.ts';
import { zapJson } from '../formats/json.ts';
import { klog } from '../formats/klog.ts';
import { renderDecoded } from '../formats/structured.ts';
import { text } from '../formats/text.ts';
import { hashOf, holds, quickTextOf } from '../kernel/kernel.ts';
import { patternKeyOf, templateOf } from '../patterns/pattern.ts';
import type { RecordView, Surroundings } from '../record-view.ts';
import { AnnouncedSecrets } from './announced-secrets.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { refinePatternRange } from './pattern-range.ts';

const EXCERPT_CHARS = 4096;
/** How much of a record is redacted before a part of it is kept. */
const EXAMINED_BYTES = 64 * 1024;
/** Patterns and examples show only a record's start, for which this much of what follows is enough. */
const OPENING_BYTES = 1536;
const LONGEST_NAME = 320;
const MOST_HARMLESS = 2000;
export const NO_BYTES = Buffer.alloc(0);

/** A whole record as a range of bytes, decoded only as far as someone asks. */
export class FramedRecord implements RecordView {
  bytes: Buffer = NO_BYTES;
  start = 0;
  end = 0;
  header = new Header(text);
  line = 0;
  offset = 0;
  time = Number.NaN;
  lastTime = Number.NaN;
  level: LevelRank = UNKNOWN;
  patternKey = Number.NaN;
  repeats = 1;
  repeatedSince = Number.NaN;
  private matchedText: string | undefined;
  private redactions: Map<string, string> | undefined;
  private decodedBody: Decoded | undefined;
  private longExcerpt: string | undefined;
  /** Names come again and again. One that the log has shown in the open is no secret. */
  private readonly harmless = new Set<string>();
  private readonly announced: AnnouncedSecrets;

  constructor(
    readonly redact: Redactor,
    private readonly neighbourhood: Pick<Neighbourhood, 'enter' | 'surroundingsLater'> = new Neighbourhood(redact),
  ) {
    this.announced = new AnnouncedSecrets(redact);
  }

  get firstTime(): number {
    return Math.min(this.repeatedSince || this.time, this.time);
  }

  get format(): string {
    return this.header.format.name;
  }

  /** Several parts of a record may be kept, and each is redacted within the whole. */
  private readonly redactOnce: Redactor = (raw) => {
    const shown = this.redactions?.get(raw) ?? this.redact(raw);
    this.redactions = (this.redactions ?? new Map<string, string>()).set(raw, shown);
    return shown;
  };

  /** Readies the record for its readers, once its last line is in. */
  seal(): void {
    if (!Number.isNaN(this.time)) this.lastTime = this.time;
    this.header.format.complete?.(this.bytes, this.start, this.end, this.header);
    refinePatternRange(this.bytes, this.start, this.end, this.header);
    const { patternBytes, messageStart, messageEnd } = this.header;
    this.patternKey = patternBytes
      ? patternKeyOf(patternBytes, 0, patternBytes.length)
      : patternKeyOf(this.bytes, this.start + messageStart, this.start + messageEnd);
    this.announced.remove(this);
    this.neighbourhood.enter(this);
    this.forgetTexts();
  }

  forgetTexts(): void {
    this.matchedText = undefined;
    this.decodedBody = undefined;
    this.longExcerpt = undefined;
    this.redactions = undefined;
  }

  template(): string {
    const { bytes, start } = this;
    const { patternBytes, messageStart, messageEnd } = this.header;
    // A pattern is the same with redaction off, as fingerprints are made of it.
    const redact: Redactor = this.redact === redactSecrets ? redactSecrets : (raw) => this.redact(redactSecrets(raw));
    const whole = this.opening(patternBytes ? EXAMINED_BYTES : messageStart + OPENING_BYTES);
    const before = bytes.toString('utf8', start, start + messageStart).length;
    const length = bytes.toString('utf8', start + messageStart, start + messageEnd).length;
    const message = patternBytes
      ? redactPart(whole, patternBytes.toString(), redact)
      : redactRange(whole, before, before + length, redact);
    // Once more, for what shows only when escapes are undone.
    return redact(templateOf(message));
  }

  redacted(part: string): string {
    if (this.harmless.has(part)) return part;
    // A user's pattern is written for the record as it was logged, and the part may stand only in its text.
    const logged = this.bytes.toString('utf8', this.start, Math.min(this.end, this.start + EXAMINED_BYTES));
    const whole = logged.includes(part) ? logged : this.text().slice(0, EXAMINED_BYTES);
    const shown = redactPart(whole, part, this.redactOnce);
    if (shown === part && part.length <= LONGEST_NAME && this.harmless.size < MOST_HARMLESS) {
      // A copy, since a substring would keep its whole record in memory.
      this.harmless.add(Buffer.from(part).toString());
    }
    return shown;
  }

  /** A 53-bit hash of the message as it is, with nothing masked. Undefined where that would not be quick. */
  messageKey(): number | undefined {
    const { messageStart, messageEnd } = this.header;
    return holds(this.bytes) ? hashOf(this.start + messageStart, this.start + messageEnd) : undefined;
  }

  caller(): string {
    return this.bytes.toString('latin1', this.start + this.header.callerStart, this.start + this.header.callerEnd);
  }

  /** Enough of the record, not redacted yet, to redact its first few hundred characters by. */
  sample(): string {
    const logged = this.opening(OPENING_BYTES);
    return this.header.format.conceal?.(logged) ?? logged;
  }

  excerpt(): string {
    if (this.longExcerpt) return this.longExcerpt;
    const logged = this.bytes.toString('utf8', this.start, this.end);
    const excerpt = this.header.format.conceal?.(logged) ?? logged;
    // A cut could take away what a secret is known by, such as the `@` after a URL's password.
    if (excerpt.length <= EXCERPT_CHARS) return excerpt;
    this.longExcerpt = abridged(this.redact(excerpt), EXCERPT_CHARS);
    return this.longExcerpt;
  }

  surroundingsLater(): () => Surroundings {
    return this.neighbourhood.surroundingsLater();
  }

  text(): string {
    this.matchedText ??= this.quickText() ?? this.header.format.textOf?.(this.body()) ?? renderDecoded(this.decoded());
    return this.matchedText;
  }

  message(): string {
    return this.decoded().message;
  }

  fields(): Fields {
    return this.decoded().fields;
  }

  /** A Secret is taken whole, since its kind may come after all its data. */
  private opening(length: number): string {
    const { bytes, start, end } = this;
    const isWhole = end - start <= length || bytes.subarray(start, end).includes('Secret');
    return bytes.toString('utf8', start, isWhole ? end : start + length);
  }

  /** The text, for a usual record in the kernel's chunk. */
  private quickText(): string | undefined {
    const { format, bodyStart } = this.header;
    if (!holds(this.bytes) || (format !== klog && format !== zapJson)) return undefined;
    return quickTextOf(format === klog ? 'klog' : 'zap', this.start + bodyStart, this.end);
  }

  private body(): string {
    const body = this.bytes.toString('utf8', this.start + this.header.bodyStart, this.end);
    return body.startsWith('\n') ? body.slice(1) : body;
  }

  private decoded(): Decoded {
    this.decodedBody ??= this.header.format.decode(this.body());
    return this.decodedBody;
  }
}
