import { NO_BYTES } from '../../base/bytes.ts';
import type { ArchiveVisitor } from './archive-visitor.ts';
import { decompress } from './codecs/decompress.ts';
import { gunzipSmall } from './codecs/gzip.ts';
import type { HistoryBudget } from './codecs/history-budget.ts';
import { SMALL_INPUT } from './codecs/inflate.ts';
import { Damage, Halt } from './faults.ts';
import { shortened, tidyPath } from './member-path.ts';
import { type Meter, TURN_BYTES } from './meter.ts';
import type { Reader } from './reader.ts';
import type { Member, MemberSink } from './sink.ts';
import { type Kind, kindOf, SNIFF_BYTES } from './sniff.ts';
import { readTar } from './tar/tar.ts';
import type { RandomAccess } from './zip/directory.ts';
import { splitZipDamage, tailAfter } from './zip/split-part.ts';

const YEAR_10000 = Date.UTC(10_000, 0);

export interface Walk {
  sink: MemberSink;
  meter: Meter;
  budget: HistoryBudget;
  maxDepth: number;
}

/** Where a stream is within the input. */
export interface Nesting {
  /** The input itself, whose members' paths have no prefix. */
  isTop: boolean;
  depth: number;
  /** How many decoders the bytes have passed through. */
  layer: number;
  /** Whether the stream is a decoder's output. Only the first compression of a file is free of the depth limit. */
  decompressed: boolean;
  /** Only for one of the input's own files. */
  file: RandomAccess | undefined;
}

/** Reads a file of any kind into the sink, and reports its damage. */
export async function readStream(walk: Walk, reader: Reader, member: Member, nesting: Nesting): Promise<void> {
  try {
    await reader.fill(SNIFF_BYTES);
    const { fault } = reader;
    if (fault instanceof Halt && reader.buffered === 0) throw fault;
    if (fault instanceof Damage && reader.buffered === 0) refuse(walk, member.path, fault);
    else await readAs(kindOf(reader.peek(SNIFF_BYTES)), walk, reader, member, nesting);
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    report(walk, member.path, error);
  }
  if (reader.fault instanceof Halt) throw reader.fault;
}

async function readAs(kind: Kind, walk: Walk, reader: Reader, member: Member, outer: Nesting): Promise<void> {
  const isLevel = kind.is === 'tar' || kind.is === 'zip' || (kind.is === 'compressed' && outer.decompressed);
  const nesting = { ...outer, depth: outer.depth + (isLevel ? 1 : 0), file: undefined };
  if (nesting.depth > walk.maxDepth) return refuse(walk, member.path, tooDeep(walk));

  switch (kind.is) {
    case 'unsupported':
      return refuse(walk, member.path, unsupported(kind.name));
    case 'no-log':
      return walk.sink.skip(member.path, kind.reason);
    case 'compressed':
      return readDecoded(walk, decompress(reader, kind.by, walk.budget), member, { ...nesting, decompressed: true });
    case 'plain':
      await readPlain(walk, reader, member);
      break;
    case 'tar':
      await readTar(reader, visitorOf(walk, member, nesting));
      break;
    case 'zip': {
      const { readZip } = await import('./zip/zip.ts');
      await readZip({ reader, visitor: visitorOf(walk, member, nesting), budget: walk.budget }, outer.file);
    }
  }
  if (reader.fault) throw reader.fault;
}

async function readDecoded(
  walk: Walk,
  chunks: AsyncGenerator<Buffer>,
  member: Member,
  nesting: Nesting,
): Promise<void> {
  const reader = walk.meter.readDecoded(chunks, nesting.layer);
  try {
    await readStream(walk, reader, member, { ...nesting, layer: nesting.layer + 1 });
  } catch (error) {
    // All reading is over, and the decoder may be waiting for an input that has stalled.
    chunks.return(undefined).catch(() => {});
    throw error;
  }
  // A decoder that was reading ahead must be off its input before the archive goes on.
  await chunks.return(undefined);
}

function visitorOf(walk: Walk, archive: Member, nesting: Nesting): ArchiveVisitor {
  const prefix = nesting.isTop ? '' : `${archive.path}!`;
  const inner = { ...nesting, isTop: false, decompressed: false };
  function counted(name: string): string {
    walk.meter.countMember();
    return shortened(prefix + tidyPath(name));
  }
  function memberOf(name: string, modifiedAt: number): Member {
    return { path: counted(name), modifiedAt: modifiedAt > 0 && modifiedAt < YEAR_10000 ? modifiedAt : undefined };
  }
  return {
    file(name, modifiedAt, content) {
      const member = memberOf(name, modifiedAt);
      return readSmall(walk, content, member) ? walk.meter.turn() : readStream(walk, content, member, inner);
    },
    decodedFile: (name, modifiedAt, chunks) => readDecoded(walk, chunks, memberOf(name, modifiedAt), inner),
    skip: (name, reason) => walk.sink.skip(counted(name), shortened(reason)),
    unreadable: (name, damage) => refuse(walk, counted(name), damage),
    damaged(damage) {
      // Counted, so that the limit on members bounds the problems too.
      walk.meter.countMember();
      report(walk, archive.path, damage);
    },
  };
}

/** The fast path for a small log, plain or gzipped, that is wholly buffered. Says whether it applied. */
function readSmall(walk: Walk, content: Reader, member: Member): boolean {
  if (!content.isWhole || content.buffered > SMALL_INPUT) return false;
  const stored = content.peek(SMALL_INPUT);
  const kind = kindOf(stored);
  const bytes = kind.is === 'compressed' && kind.by === 'gzip' ? gunzipSmall(stored) : stored;
  if (!bytes || (bytes === stored ? kind : kindOf(bytes)).is !== 'plain') return false;
  content.drop(stored.length);
  const writer = walk.sink.open(member);
  try {
    walk.meter.deliver(bytes, writer);
  } catch (error) {
    if (error instanceof Halt) writer.end();
    throw error;
  }
  walk.meter.close(writer);
  const damage = splitZipDamage(member.path, bytes, bytes.length);
  if (damage) report(walk, member.path, damage);
  return true;
}

async function readPlain({ sink, meter }: Walk, reader: Reader, member: Member): Promise<void> {
  const writer = sink.open(member);
  let tail = NO_BYTES;
  let size = 0;
  try {
    while (reader.buffered > 0 || (await reader.fill(1))) {
      const bytes = reader.take(TURN_BYTES);
      tail = tailAfter(tail, bytes);
      size += bytes.length;
      meter.deliver(bytes, writer);
      await meter.turn();
    }
  } catch (error) {
    if (error instanceof Halt) writer.end();
    throw error;
  }
  meter.close(writer);
  const damage = splitZipDamage(member.path, tail, size);
  if (damage && !reader.fault) throw damage;
}

function report({ sink }: Walk, path: string, damage: Damage): void {
  if (!damage.reported) sink.problem({ code: damage.code, message: damage.message, path });
  damage.reported = true;
}

/** Lists a file of which nothing could be read. */
function refuse(walk: Walk, path: string, damage: Damage): void {
  walk.sink.skip(path, damage.message);
  report(walk, path, damage);
}

function tooDeep({ maxDepth }: Walk): Damage {
  return new Damage('limit-depth', `Archives are nested more than ${maxDepth} deep (the limit maxDepth).`);
}

function unsupported(name: string): Damage {
  return new Damage(
    'unsupported-format',
    `The ${name} format is not supported. Use tar, zip, gzip, zstd, xz or bzip2.`,
  );
}
