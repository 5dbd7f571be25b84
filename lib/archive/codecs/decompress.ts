import { Damage } from '../faults.ts';
import type { Reader } from '../reader.ts';
import { type Compression, kindOf, SNIFF_BYTES } from '../sniff.ts';
import { decodeGzip } from './gzip.ts';

/** Decodes one member, frame or stream, and leaves the reader just after it. */
type Decoder = (reader: Reader) => AsyncGenerator<Buffer>;

const DECODERS: Partial<Record<Compression, () => Promise<Decoder>>> = {
  gzip: async () => decodeGzip,
};

/** Decodes all the streams that follow one another, with or without zeros between them. */
export async function* decompress(reader: Reader, first: Compression): AsyncGenerator<Buffer> {
  for (let compression = first; ; ) {
    const decode = await DECODERS[compression]?.();
    if (!decode) throw new Damage('unsupported-format', `${compression} is not read.`);
    yield* decode(reader);
    if (!(await reader.skipZeros())) break;
    await reader.fill(SNIFF_BYTES);
    const next = kindOf(reader.peek(SNIFF_BYTES));
    if (next.is !== 'compressed') {
      throw new Damage('trailing-data', `Other data follows the end of the ${compression} stream, and was not read.`);
    }
    compression = next.by;
  }
  if (reader.damage) throw reader.damage;
}
