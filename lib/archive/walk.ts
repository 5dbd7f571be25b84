import type { ArchiveVisitor } from './archive-visitor.ts';
import { decompress } from './codecs/decompress.ts';
import { gunzipSmall } from './codecs/gzip.ts';
import { SMALL_INPUT } from './codecs/inflate.ts';
import { Damage, Halt } from './faults.ts';
import { shortened, tidyPath } from './member-path.ts';
import { type Meter, TURN_BYTES } from './meter.ts';
import type { Reader } from './reader.ts';
import type { Member, MemberSink } from './sink.ts';
import { kindOf, SNIFF_BYTES } from './sniff.ts';
import { readTar } from './tar.ts';

export interface Walk {
  sink: MemberSink;
  meter: Meter;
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
}

/** Reads a file of any kind into the sink, and reports its damage. */
export async function readStream(walk: Walk, reader: Reader, member: Member, nesting: Nesting): Promise<void> {
  try {
    await reader.fill(SNIFF_BYTES);
    const head = reader.peek(SNIFF_BYTES);
    const kind = kindOf(head);
    const isLevel = kind.is === 'tar' || kind.is === 'zip' || (kind.is === 'compressed' && nesting.decompressed);
    const depth = nesting.depth + (isLevel ? 1 : 0);

    if (head.length === 0 && reader.damage) refuse(walk, member.path, reader.damage);
    else if (depth > walk.maxDepth) refuse(walk, member.path, tooDeep(walk));
    else if (kind.is === 'unsupported') refuse(walk, member.path, unsupported(kind.name));
    else if (kind.is === 'no-log') walk.sink.skip(member.path, kind.reason);
    else if (kind.is === 'plain') await readPlain(walk, reader, member);
    else if (kind.is === 'compressed') {
      const chunks = decompress(reader, kind.by);
      const inner = { ...nesting, depth, layer: nesting.layer + 1, decompressed: true };
      try {
        await readStream(walk, walk.meter.readDecoded(chunks, nesting.layer), member, inner);
      } finally {
        chunks.return(undefined).catch(() => {});
      }
    } else if (kind.is === 'tar') await readTar(reader, visitorOf(walk, member, { ...nesting, depth }));
    else refuse(walk, member.path, unsupported('zip'));
    if (reader.buffered === 0 && reader.damage) throw reader.damage;
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    report(walk, member.path, error);
  }
}

function visitorOf(walk: Walk, archive: Member, nesting: Nesting): ArchiveVisitor {
  const prefix = nesting.isTop ? '' : `${archive.path}!`;
  const inner = { ...nesting, isTop: false, decompressed: false };
  function counted(name: string): string {
    walk.meter.countMember();
    return prefix + tidyPath(name);
  }
  return {
    file(name, modifiedAt, content) {
      const member = { path: counted(name), modifiedAt: modifiedAt && modifiedAt > 0 ? modifiedAt : undefined };
      if (readSmall(walk, content, member)) return walk.meter.turn();
      return readStream(walk, content, member, inner);
    },
    skip: (name, reason) => walk.sink.skip(counted(name), shortened(reason)),
    unreadable: (name, damage) => refuse(walk, counted(name), damage),
    damaged: (damage) => report(walk, archive.path, damage),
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
  writer.end();
  return true;
}

async function readPlain({ sink, meter }: Walk, reader: Reader, member: Member): Promise<void> {
  const writer = sink.open(member);
  try {
    while (reader.buffered > 0 || (await reader.fill(1))) {
      meter.deliver(reader.take(TURN_BYTES), writer);
      await meter.turn();
    }
  } catch (error) {
    if (error instanceof Halt) writer.end();
    throw error;
  }
  writer.end();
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
