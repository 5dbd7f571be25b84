import type { Placement } from '../../model/summary.ts';
import type { PathPlacement } from '../classify/layouts.ts';
import type { ClusterEvent } from '../cluster/objects.ts';
import type { FramedRecord } from '../read/framing/framed-record.ts';
import type { Retime } from '../read/record-view.ts';
import type { MemberSink } from '../unpack/sink.ts';

export interface LogOrigin {
  path: string;
  section: string | undefined;
  placement: PathPlacement;
  modifiedAt: number | undefined;
}

/** What became known of a log only at its end, or the archive's. A second reading needs it from the start. */
export interface LogConclusion extends Placement {
  component: string;
  records: number;
  settle: Retime | undefined;
}

export interface LogFollower {
  record(record: FramedRecord): void;
  /** With nothing for a log that does not count, such as a second copy. */
  conclude(conclusion: LogConclusion | undefined): void;
}

/** Rides along with an analysis, which saves it a reading of its own. */
export interface Follower {
  members?(sink: MemberSink): MemberSink;
  log(origin: LogOrigin): LogFollower;
  /** Called between chunks. Reading waits for the promise, if it returns one. */
  pace?(): Promise<void> | undefined;
  /** After the last file. The logs that are opened from then on hold these events. */
  events?(events: readonly ClusterEvent[]): void;
}
