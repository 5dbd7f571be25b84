import { type Redactor, redactFields } from '../../../base/redact/redactor.ts';
import { Unredacted } from '../../../base/redact/unredacted.ts';
import type { LevelRank } from '../../../model/level.ts';
import type { Decoded, Format } from '../formats/format.ts';
import type { RecordView } from '../record-view.ts';

type Facts = Pick<RecordView, 'line' | 'offset' | 'time' | 'lastTime' | 'level' | 'patternKey'>;

/** A record that outlives the reader's view of it. Like that view, it gives out no text but through the redactor. */
export class KeptRecord implements Facts {
  readonly line: number;
  readonly offset: number;
  readonly time: number;
  readonly lastTime: number;
  readonly level: LevelRank;
  readonly patternKey: number;
  /** The whole record as it was logged, less what must never be quoted. */
  readonly logged: Unredacted;
  readonly #format: Format;
  readonly #raw: string;
  readonly #bodyStart: number;
  readonly #redact: Redactor;

  constructor(facts: Facts, format: Format, raw: string, bodyStart: number, redact: Redactor) {
    this.line = facts.line;
    this.offset = facts.offset;
    this.time = facts.time;
    this.lastTime = facts.lastTime;
    this.level = facts.level;
    this.patternKey = facts.patternKey;
    this.logged = new Unredacted(format.conceal?.(raw) ?? raw, redact);
    this.#format = format;
    this.#raw = raw;
    this.#bodyStart = bodyStart;
    this.#redact = redact;
  }

  /** Its message and fields, redacted. */
  decoded(): Decoded {
    const raw = this.#raw;
    const isAscii = Buffer.byteLength(raw) === raw.length;
    const body = isAscii ? raw.slice(this.#bodyStart) : Buffer.from(raw).toString('utf8', this.#bodyStart);
    const { message, fields } = this.#format.decode(body.startsWith('\n') ? body.slice(1) : body);
    return { message: this.#redact(message), fields: redactFields(fields, this.#redact) };
  }
}
