import { skipReasonOfPath } from '../archive/not-a-log.ts';
import type { Member, MemberSink, MemberWriter } from '../archive/sink.ts';
import { FileReader } from '../framing/file-reader.ts';
import type { FileSink } from '../framing/log-sink.ts';
import type { ReaderSettings } from '../framing/router.ts';

export interface ArchiveSink extends Omit<MemberSink, 'open'> {
  openFile(member: Member): FileSink;
}

const DISCARD: MemberWriter = { write() {}, end() {} };

/** Joins unpacking to framing: each member that may be a log is read into records. */
export function readingMembers(sink: ArchiveSink, settings: ReaderSettings): MemberSink {
  return {
    open(member) {
      const reason = skipReasonOfPath(member.path);
      if (reason) sink.skip(member.path, reason);
      return reason ? DISCARD : new FileReader(sink.openFile(member), settings);
    },
    skip: (path, reason) => sink.skip(path, reason),
    problem: (problem) => sink.problem(problem),
  };
}
