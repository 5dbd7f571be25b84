import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { StringDecoder } from 'node:string_decoder';
import { UsageError } from '../lib/base/errors.ts';
import { causeOf } from '../lib/local/disk-input.ts';
import { openTemporaryFile } from './temporary-file.ts';

interface Entry {
  time: number;
  text: string;
}

const MOST_HELD_CHARS = 6_000_000;
const CHARS_PER_ENTRY = 64;
const READ_BYTES = 32 * 1024;
const WRITTEN_ENTRIES = 1000;

function* entriesIn(file: FileHandle, start: number, end: number): Generator<Entry> {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  const decoder = new StringDecoder();
  let rest = '';
  for (let at = start; at < end; at += READ_BYTES) {
    const length = readSync(file.fd, buffer, 0, Math.min(READ_BYTES, end - at), at);
    const parts = (rest + decoder.write(buffer.subarray(0, length))).split('\0');
    rest = parts.pop() ?? '';
    for (const part of parts) yield { time: Number.parseInt(part, 10), text: part.slice(part.indexOf(' ') + 1) };
  }
}

/** Among equal times, the earlier run comes first. */
function* merged(first: Iterator<Entry>, second: Iterator<Entry>): Generator<Entry> {
  let [a, b] = [first.next(), second.next()];
  while (!a.done || !b.done) {
    const takesFirst = b.done || (!a.done && a.value.time <= b.value.time);
    yield takesFirst ? a.value : b.value;
    if (takesFirst) a = first.next();
    else b = second.next();
  }
}

function mergedAll(runs: IterableIterator<Entry>[]): IterableIterator<Entry> {
  const half = runs.length >> 1;
  return half === 0
    ? (runs[0] as IterableIterator<Entry>)
    : merged(mergedAll(runs.slice(0, half)), mergedAll(runs.slice(half)));
}

/** Sorts texts by time, and keeps the order of equals. What does not fit in memory waits on disk, in sorted runs. */
export class TimeSorter {
  private held: Entry[] = [];
  private heldChars = 0;
  private file: FileHandle | undefined;
  private size = 0;
  private readonly runs: IterableIterator<Entry>[] = [];

  constructor(private readonly mostHeldChars = MOST_HELD_CHARS) {}

  /** Times are whole numbers, and texts hold no NUL. */
  async add(entries: readonly Entry[]): Promise<void> {
    for (const entry of entries) {
      this.held.push(entry);
      this.heldChars += entry.text.length + CHARS_PER_ENTRY;
    }
    if (this.heldChars < this.mostHeldChars) return;
    await this.spill().catch((error: unknown) => {
      throw new UsageError(`Cannot save records under ${tmpdir()} to sort them: ${causeOf(error)}.`);
    });
  }

  *sorted(): Generator<string> {
    for (const { text } of mergedAll([...this.runs, this.takeHeld().values()])) yield text;
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  private takeHeld(): Entry[] {
    this.heldChars = 0;
    return this.held.splice(0).sort((a, b) => a.time - b.time);
  }

  private async spill(): Promise<void> {
    this.file ??= await openTemporaryFile();
    const start = this.size;
    const entries = this.takeHeld();
    for (let at = 0; at < entries.length; at += WRITTEN_ENTRIES) {
      const texts = entries.slice(at, at + WRITTEN_ENTRIES).map(({ time, text }) => `${time} ${text}\0`);
      const bytes = Buffer.from(texts.join(''));
      await this.file.appendFile(bytes);
      this.size += bytes.length;
    }
    this.runs.push(entriesIn(this.file, start, this.size));
  }
}
