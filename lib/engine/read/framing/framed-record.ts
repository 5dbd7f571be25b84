import { NO_BYTES } from '../../../base/bytes.ts';
import type { Redactor } from '../../../base/redact/mark.ts';
import { Unredacted } from '../../../base/redact/unredacted.ts';
import { type LevelRank, UNKNOWN } from '../../../model/level.ts';
import { Header } from '../formats/format.ts';
import { renderDecoded } from '../formats/structured.ts';
import { text } from '../formats/text.ts';
import { patternKeyOf } from '../patterns/pattern.ts';
import { templateOfPart, templateOfRange } from '../patterns/template.ts';
import type { Extract, Quote, RecordView } from '../record-view.ts';
import { AnnouncedSecrets } from './announced-secrets.ts';
import { KeptRecord } from './kept-record.ts';
import { Neighbourhood, type Place, quoteAt } from './neighbourhood.ts';
import { refinePatternRange } from './pattern-range.ts';
import { EXAMINED_BYTES, redactedWithin } from './record-parts.ts';
import { type RepeatedBody, repeatedBodyAt } from './repeated-bodies.ts';
import { ShownNames } from './shown-names.ts';

/** Patterns and examples show only a record's start, for which this much of what follows is enough. */
const OPENING_BYTES = 1536;
/** A substring keeps its whole text in memory, which matters only for a longer one. */
const SHORT_TEXT = 512;

/** A whole record as a range of bytes, decoded only as far as someone asks. */
export class FramedRecord implements RecordView {
  bytes: Buffer = NO_BYTES;
  start = 0;
  end = 0;
  header = new Header(text);
  line = 0;
  offset = 0;
  /** How far its first line was indented, which is not part of it. */
  indent = 0;
  /** Set if other logs' records came before it ended. */
  place: Place | undefined;
  time = Number.NaN;
  lastTime = Number.NaN;
  level: LevelRank = UNKNOWN;
  patternKey = Number.NaN;
  repeats = 1;
  repeatedSince = Number.NaN;
  private loggedText: string | undefined;
  private matchedText: string | undefined;
  private repeated: RepeatedBody | undefined;
  private redactions: Map<string, string> | undefined;
  private readonly announced: AnnouncedSecrets;

  constructor(
    private readonly redact: Redactor,
    private readonly neighbourhood = new Neighbourhood(redact),
    private readonly shownNames = new ShownNames(),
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
    if (this.place)
      this.neighbourhood.fill(this.place, this.bytes.toString('utf8', this.start, this.end), this.header.format);
    else this.neighbourhood.enter(this.bytes, this.start, this.end, this.line, this.offset, this.header.format);
    this.forgetTexts();
  }

  keepPlace(): void {
    this.place ??= this.neighbourhood.reserve(this.line, this.offset);
  }

  forgetTexts(): void {
    this.loggedText = undefined;
    this.matchedText = undefined;
    this.redactions = undefined;
  }

  template(): Unredacted {
    const { bytes, start } = this;
    const { patternBytes, messageStart, messageEnd } = this.header;
    const opening = this.firstBytes(patternBytes ? EXAMINED_BYTES : messageStart + OPENING_BYTES);
    if (patternBytes) return templateOfPart(opening, patternBytes.toString(), this.redact);
    const isAscii = opening.length === this.end - start;
    const from = isAscii ? messageStart : bytes.toString('utf8', start, start + messageStart).length;
    const to = isAscii ? messageEnd : from + bytes.toString('utf8', start + messageStart, start + messageEnd).length;
    return templateOfRange(opening, from, to, this.redact);
  }

  extract<Found extends Extract>(mostChars: number, find: (text: string) => Found): Found {
    const whole = this.plainText();
    if (whole.length > mostChars) return this.redactedIn(find(whole.slice(0, mostChars)), false) as Found;
    const found = this.repeated ? this.repeated.answer(find, whole) : find(whole);
    return this.redactedIn(found, whole.length <= SHORT_TEXT) as Found;
  }

  text(): Unredacted {
    return new Unredacted(this.plainText(), this.redact);
  }

  logged(): Unredacted {
    return this.concealed(this.wholeText());
  }

  opening(): Unredacted {
    return this.concealed(this.firstBytes(OPENING_BYTES));
  }

  caller(): Unredacted | undefined {
    const { callerStart, callerEnd } = this.header;
    if (callerEnd <= callerStart) return undefined;
    return new Unredacted(this.bytes.toString('latin1', this.start + callerStart, this.start + callerEnd), this.redact);
  }

  quote(replaces?: Quote): Quote {
    return this.place ? quoteAt(this.place, this.time) : this.neighbourhood.quote(this.time, replaces);
  }

  keep(): KeptRecord {
    const { format, bodyStart } = this.header;
    return new KeptRecord(this, format, this.wholeText(), bodyStart, this.redact);
  }

  private redactedIn(found: Extract, isShort: boolean): Extract {
    if (typeof found === 'string') return this.redacted(found);
    if (typeof found !== 'object') return found;
    // The finder may remember what it found, so that is not changed.
    let shown: Record<string, Extract> | undefined;
    for (const key in found) {
      const value = found[key];
      if (typeof value !== 'string') continue;
      const redacted = this.redacted(value);
      if (isShort && redacted === value) continue;
      shown ??= { ...found };
      shown[key] = redacted;
    }
    return (shown as Extract) ?? found;
  }

  private redacted(part: string): string {
    const known = this.shownNames.get(this, part);
    if (known !== undefined) return known;
    const shown = redactedWithin(part, this.wholeText(), this.plainText(), this.redactOnce);
    if (shown === part) this.shownNames.add(this, shown);
    return shown;
  }

  private concealed(logged: string): Unredacted {
    return new Unredacted(this.header.format.conceal?.(logged) ?? logged, this.redact);
  }

  private plainText(): string {
    if (this.matchedText !== undefined) return this.matchedText;
    const { format, bodyStart } = this.header;
    const repeated = repeatedBodyAt(this.bytes, this.start + bodyStart, this.end, format);
    const plain = repeated?.text ?? format.textOf?.(this.body()) ?? renderDecoded(format.decode(this.body()));
    if (repeated) repeated.text = plain;
    this.repeated = repeated;
    this.matchedText = plain;
    return plain;
  }

  /** A Secret is taken whole, since its kind may come after all its data. */
  private firstBytes(length: number): string {
    const { bytes, start, end } = this;
    const isWhole = end - start <= length || bytes.subarray(start, end).includes('Secret');
    return isWhole ? this.wholeText() : bytes.toString('utf8', start, start + length);
  }

  private wholeText(): string {
    this.loggedText ??= this.bytes.toString('utf8', this.start, this.end);
    return this.loggedText;
  }

  private body(): string {
    const body = this.bytes.toString('utf8', this.start + this.header.bodyStart, this.end);
    return body.startsWith('\n') ? body.slice(1) : body;
  }
}
