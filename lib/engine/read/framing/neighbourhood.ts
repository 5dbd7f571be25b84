import { abridged } from '../../../base/abridge.ts';
import type { Redactor } from '../../../base/redact/mark.ts';
import type { Format, Header } from '../formats/format.ts';
import { holds } from '../kernel/kernel.ts';
import type { Neighbour, Surroundings } from '../record-view.ts';

interface LoggedRecord {
  bytes: Buffer;
  start: number;
  end: number;
  line: number;
  offset: number;
  header: Header;
}

/** A recent record, as a range of its chunk until someone wants its text. */
interface Slot extends Omit<LoggedRecord, 'bytes' | 'header'> {
  bytes: Buffer | string;
  format: Format;
  neighbour: Neighbour | undefined;
  /** A place refers to it, so it cannot be used again. */
  isHeld: boolean;
}

/** Where a record stands that may be quoted. Its neighbours stay in their slots until it is. */
interface Place {
  offset: number;
  count: number;
  before: Slot[];
  after: Slot[];
  surroundings: Surroundings | undefined;
}

const EACH_SIDE = 3;
const SLOTS = EACH_SIDE + 1;
/** Up to here a text is kept whole, which puts off redacting it until it proves to be evidence. */
const LONGEST_KEPT = 2048;
const KEPT_OF_LONGER = 600;
/** A place keeps its chunk in memory, and each log holds a few. With more logs in a file, nothing is put off. */
const MOST_PATIENT_LOGS = 8;

function held(slot: Slot): Slot {
  slot.isHeld = true;
  return slot;
}

/** Remembers a file's last records, and completes the surroundings of those that were quoted. */
export class Neighbourhood {
  private readonly slots: Slot[] = [];
  private count = 0;
  /** Those that still lack records after them, the oldest first. */
  private readonly open: Place[] = [];
  /** Each log has one record, which it uses again and again. */
  private readonly logs = new Set<LoggedRecord>();
  private lastLog: LoggedRecord | undefined;

  constructor(private readonly redact: Redactor) {}

  enter(record: LoggedRecord): void {
    const { bytes, start, end, line, offset } = record;
    const { format } = record.header;
    if (record !== this.lastLog) {
      this.lastLog = record;
      if (this.logs.size <= MOST_PATIENT_LOGS) this.logs.add(record);
    }
    const at = this.count++ % SLOTS;
    let slot = this.slots[at];
    if (!slot || slot.isHeld) {
      slot = { bytes, start, end, line, offset, format, neighbour: undefined, isHeld: false };
      this.slots[at] = slot;
    }
    slot.bytes = bytes;
    slot.start = start;
    slot.end = end;
    slot.line = line;
    slot.offset = offset;
    slot.format = format;
    slot.neighbour = undefined;
    // Only a chunk stays as it is. Other buffers are used again for the next record.
    if (!holds(bytes)) slot.bytes = bytes.toString('utf8', start, end);
    if (this.open.length > 0) this.follow(slot);
  }

  /** Of the record that entered last. They cost little until they are asked for. */
  surroundingsLater(): () => Surroundings {
    const latest = this.open.at(-1);
    const place = latest?.count === this.count ? latest : this.openPlace();
    if (this.logs.size > MOST_PATIENT_LOGS) this.settle(place);
    return () => this.settle(place);
  }

  private openPlace(): Place {
    const { count, slots } = this;
    const { offset } = slots[(count - 1) % SLOTS] as Slot;
    const place: Place = { offset, count, before: [], after: [], surroundings: undefined };
    for (let nth = Math.max(0, count - SLOTS); nth < count - 1; nth++) {
      const slot = slots[nth % SLOTS] as Slot;
      // An unfinished record of another log in the file may have ended out of turn.
      if (slot.offset < offset) place.before.push(held(slot));
    }
    this.open.push(place);
    return place;
  }

  private settle(place: Place): Surroundings {
    place.surroundings ??= {
      before: place.before.splice(0).map((slot) => this.neighbourIn(slot)),
      after: place.after.splice(0).map((slot) => this.neighbourIn(slot)),
    };
    return place.surroundings;
  }

  private follow(slot: Slot): void {
    const { open } = this;
    for (const { offset, after, surroundings } of open) {
      if (slot.offset <= offset) continue;
      if (surroundings) surroundings.after.push(this.neighbourIn(slot));
      else after.push(held(slot));
    }
    if (this.count - (open[0]?.count ?? 0) >= EACH_SIDE) open.shift();
  }

  private neighbourIn(slot: Slot): Neighbour {
    if (slot.neighbour) return slot.neighbour;
    const logged = typeof slot.bytes === 'string' ? slot.bytes : slot.bytes.toString('utf8', slot.start, slot.end);
    const text = slot.format.conceal?.(logged) ?? logged;
    slot.neighbour = {
      line: slot.line,
      text: text.length > LONGEST_KEPT ? abridged(this.redact(text), KEPT_OF_LONGER) : text,
    };
    return slot.neighbour;
  }
}
