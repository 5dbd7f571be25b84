import { constants, createInflateRaw, type InflateRaw, inflateRawSync, type ZlibOptions } from 'node:zlib';
import { NO_BYTES } from '../../../base/bytes.ts';
import { Damage } from '../faults.ts';
import type { Reader } from '../reader.ts';

const KIB = 1024;
/** zlib gets its input in pieces of this size however it arrived, so that damage always costs the same bytes. */
const INPUT_PIECE = 256 * KIB;
/** Damage can cost a whole piece, and a larger one is no quicker. */
const OUTPUT_PIECE = 512 * KIB;
/** With more, pieces wait long enough to reach V8's old generation, which frees them late. */
const PIECES_AHEAD = 2;
/** Below these sizes, the trip to zlib's thread costs more than it saves. */
export const SMALL_INPUT = 64 * KIB;
const SMALL_OUTPUT = 1024 * KIB;
/** Damage within this much of a stream's start is located to the byte. See `salvage`. */
const SALVAGE_INPUT = 4096 * KIB;
const SALVAGE_STEPS = [4096, 64, 1];

/** Output, with the count of input bytes that zlib had used by then. */
interface Piece {
  bytes: Buffer;
  used: number;
}

class InflateError extends Error {
  constructor(readonly reason: NodeJS.ErrnoException) {
    super(reason.message);
  }
}

/** Inflates on the calling thread. Undefined if the stream is large, incomplete or damaged. */
export function inflateSmall(input: Buffer, inflateSync = inflateRawSync, expectedSize = 16 * KIB): Piece | undefined {
  try {
    // One buffer that is just large enough comes from Node's pool, and needs no joining.
    const chunkSize = Math.min(expectedSize, SMALL_OUTPUT) + constants.Z_MIN_CHUNK;
    const options: ZlibOptions = { info: true, chunkSize, maxOutputLength: SMALL_OUTPUT };
    // The typings do not know what `info` does to the result.
    const { buffer, engine } = inflateSync(input, options) as unknown as { buffer: Buffer; engine: InflateRaw };
    return { bytes: buffer, used: engine.bytesWritten };
  } catch {
    return undefined;
  }
}

/** Inflates one raw deflate stream, and leaves the reader just after it. */
export async function* inflate(reader: Reader, what: string): AsyncGenerator<Buffer> {
  await reader.fill(SMALL_INPUT);
  const small = inflateSmall(reader.peek(SMALL_INPUT));
  if (small) {
    reader.drop(small.used);
    yield small.bytes;
    return;
  }

  const start = reader.position;
  const history: Buffer[] = [];
  async function inputAt(offset: number): Promise<Buffer> {
    await reader.fill(start + offset - reader.position + INPUT_PIECE);
    const piece = reader.peek(INPUT_PIECE, start + offset - reader.position);
    if (offset < SALVAGE_INPUT) history.push(piece);
    else history.length = 0;
    return piece;
  }

  let given = 0;
  try {
    for await (const { bytes, used } of inflateAhead(inputAt)) {
      // Input counts as consumed only with its output, which keeps the expansion ratio exact.
      reader.drop(start + used - reader.position);
      given += bytes.length;
      if (bytes.length > 0) yield bytes;
    }
  } catch (error) {
    if (!(error instanceof InflateError)) throw error;
    if (error.reason.code === 'Z_BUF_ERROR') throw reader.cutShort(what);
    if (history.length > 0) yield* salvage(Buffer.concat(history), reader.position - start, given);
    throw new Damage('corrupt', `The ${what} is corrupt (${error.message}).`);
  }
}

/**
 * Node drops the output of the call in which zlib finds damage. This inflates the stream again, in ever smaller steps
 * from the last good input offset, and yields what follows the bytes that were already given.
 */
async function* salvage(input: Buffer, goodInput: number, alreadyGiven: number): AsyncGenerator<Buffer> {
  let good = goodInput;
  let given = alreadyGiven;
  for (const step of SALVAGE_STEPS) {
    const known = good;
    let seen = 0;
    try {
      for await (const { bytes, used } of inflateAhead((at) => input.subarray(at, at < known ? known : at + step))) {
        good = Math.max(good, used);
        seen += bytes.length;
        if (seen > given) yield bytes.subarray(bytes.length - (seen - given));
        given = Math.max(given, seen);
      }
    } catch (error) {
      if (!(error instanceof InflateError)) throw error;
    }
  }
}

/**
 * Keeps zlib's thread up to `PIECES_AHEAD` pieces ahead of the consumer. zlib starts a piece only when the event loop
 * turns, so the consumer must let it turn more than once per piece. `inputAt` gives no bytes at the input's end.
 */
async function* inflateAhead(inputAt: (offset: number) => Promise<Buffer> | Buffer): AsyncGenerator<Piece> {
  const zlib = createInflateRaw({ chunkSize: OUTPUT_PIECE });
  const queue: Piece[] = [];
  let outcome: { error?: unknown } | undefined;
  let wakeConsumer: (() => void) | undefined;
  let wakeFeeder: (() => void) | undefined;

  function enqueue(bytes: Buffer): void {
    if (queue.push({ bytes, used: zlib.bytesWritten }) >= PIECES_AHEAD) zlib.pause();
    wakeConsumer?.();
  }
  function finish(result: { error?: unknown }): void {
    outcome ??= result;
    wakeConsumer?.();
  }
  async function feed(): Promise<void> {
    // zlib leaves input unused once the stream has ended.
    for (let fed = 0; zlib.bytesWritten === fed; ) {
      while (queue.length >= PIECES_AHEAD) await new Promise<void>((resolve) => (wakeFeeder = resolve));
      const piece = await inputAt(fed);
      if (zlib.destroyed) return;
      if (piece.length === 0) break;
      fed += piece.length;
      await new Promise((resolve) => zlib.write(piece, resolve));
      if (zlib.destroyed) return;
      // Input that gave no output must be consumed too.
      if (zlib.readableLength === 0) enqueue(NO_BYTES);
    }
    zlib.end();
  }

  zlib.on('data', enqueue);
  zlib.on('error', (error) => finish({ error: new InflateError(error) }));
  zlib.on('end', () => {
    enqueue(NO_BYTES);
    finish({});
  });
  feed().catch((error: unknown) => finish({ error }));
  try {
    for (;;) {
      const piece = queue.shift();
      if (queue.length < PIECES_AHEAD) {
        zlib.resume();
        wakeFeeder?.();
      }
      if (piece) yield piece;
      else if (outcome) break;
      else await new Promise<void>((resolve) => (wakeConsumer = resolve));
    }
    if ('error' in outcome) throw outcome.error;
  } finally {
    zlib.destroy();
  }
}
