import { MINUTE } from '../../base/duration.ts';
import type { Redactor } from '../../base/redact/redactor.ts';
import type { Problem } from '../../model/common.ts';
import { levelCountsOf, UNKNOWN } from '../../model/level.ts';
import { SECRETS } from '../classify/file-kind.ts';
import { type PathPlacement, placementOf } from '../classify/layouts.ts';
import type { Snapshot } from '../cluster/objects.ts';
import { SnapshotBuilder } from '../cluster/snapshot.ts';
import type { Detector } from '../diagnose/detector.ts';
import type { LogSink, Section } from '../read/framing/log-sink.ts';
import { PhraseMatcher } from '../read/kernel/kernel.ts';
import { ArchiveTally } from '../summary/archive-tally.ts';
import { type Depth, LogTally, SUMMARY_PHRASES } from '../summary/log-tally.ts';
import type { Member } from '../unpack/sink.ts';
import { replayEvents } from './event-records.ts';
import type { Follower, LogOrigin } from './follower.ts';
import { type EndedLog, LogAnalysis, type Prefilter } from './log-analysis.ts';
import { Problems } from './problems.ts';
import type { ArchiveSink } from './read-members.ts';
import type { Sieve } from './sieve.ts';
import { WaitingLogs } from './waiting-logs.ts';

export interface Company {
  follower?: Follower;
  sieve?: Sieve;
  /** A search may need less than `all`, and then no rule is tried. */
  depth?: Depth;
}

export interface ArchiveSettings extends Company {
  detector: Detector;
  redact: Redactor;
  inputName: string;
  uploadedAt: number;
  maxRecordBytes: number;
}

function placementIn(file: PathPlacement, section: Section | undefined): PathPlacement {
  if (!section) return { ...file };
  const { namespace = file.namespace, pod = file.pod, container = file.container, node = file.node, program } = section;
  return { ...file, namespace, pod, container, node, program };
}

/** Receives an archive's files, and sums up each log once its year, its component and its copies are known. */
export class ArchiveAnalysis implements ArchiveSink {
  readonly tally = new ArchiveTally();
  readonly state = new SnapshotBuilder();
  readonly waiting: WaitingLogs;
  readonly problems: Problems;
  /** Whether any record had a time, a level or a known format. */
  sawLog = false;
  private readonly prefilter: Prefilter;
  private logs = 0;
  /** The EKS collector names the node only in its archive's name. */
  private readonly nodeOfInput: string | undefined;

  constructor(private readonly settings: ArchiveSettings) {
    const { detector, depth = 'all' } = settings;
    const phrases = depth === 'all' ? detector.phrases : [];
    const matcher = depth === 'counts' ? undefined : new PhraseMatcher([...phrases, ...SUMMARY_PHRASES]);
    this.prefilter = { matcher, detectorPhrases: phrases.length };
    this.problems = new Problems(settings.redact);
    // A sieve that has read the logs before puts their times right itself.
    this.waiting = new WaitingLogs(settings.uploadedAt, !settings.sieve?.foresight, {
      settled: (log, offsetMs) => this.conclude(log, offsetMs),
      copied: (log, original) => this.skipCopy(log, original),
    });
    this.nodeOfInput = placementOf(`${settings.inputName}/log`).node;
  }

  openFile({ path: rawPath, modifiedAt }: Member): ReturnType<ArchiveSink['openFile']> {
    const { redact, maxRecordBytes, sieve } = this.settings;
    const path = redact(rawPath);
    const { logs } = this;
    const { found, secrets, sinks } = this.state;
    let holdsState = false;
    const file = placementOf(path);
    file.node ??= this.nodeOfInput;
    return {
      openLog: (section) => {
        const origin = this.originOf(path, file, section, modifiedAt);
        const skip = (reason: string): void => this.tally.files.skip(path, reason, origin.section);
        return sieve ? sieve.log(origin, () => this.openLog(origin), skip) : this.openLog(origin);
      },
      state: {
        path,
        sinks,
        end: (spelling) => {
          holdsState = this.state.found > found;
          if (holdsState) this.tally.files.addState(path, spelling ?? 'table');
        },
      },
      end: (passedOver, whyNoLog) => {
        this.tally.addPassedOver(passedOver);
        if (this.logs === logs && !holdsState)
          this.tally.files.skip(path, this.state.secrets > secrets ? SECRETS.reason : whyNoLog);
        if (passedOver.cutRecords === 0) return;
        const message = `Records longer than the limit of ${maxRecordBytes} bytes (maxRecordBytes) were cut: ${passedOver.cutRecords}.`;
        this.problem({ code: 'record-too-long', message, path });
      },
    };
  }

  excuseOf(path: string): string | undefined {
    return this.settings.sieve?.excuseOf(this.settings.redact(path));
  }

  skip(path: string, reason: string): void {
    this.tally.files.skip(this.settings.redact(path), this.settings.redact(reason));
  }

  problem(problem: Problem): void {
    this.problems.add(problem);
  }

  /** Concludes the archive. Its events become records only now, since their ages count from the capture. */
  finish(): Snapshot {
    this.waiting.end(this.state.latest);
    const { redact, sieve, follower } = this.settings;
    // The logs that a filter cut short no longer show the capture.
    if (sieve?.foresight) this.state.noteLog({ time: sieve.foresight.capturedAt, isExact: true }, undefined);
    const whole = this.state.finish();
    const snapshot = sieve?.snapshot(whole) ?? whole;
    follower?.events?.(snapshot.events);
    replayEvents(snapshot.events, redact, (path, section) => this.openLog(this.originOf(path, {}, section, undefined)));
    return snapshot;
  }

  private originOf(
    path: string,
    file: PathPlacement,
    section: Section | undefined,
    modifiedAt: number | undefined,
  ): LogOrigin {
    this.logs++;
    return {
      path,
      section: section && this.settings.redact(section.name),
      placement: placementIn(file, section),
      modifiedAt,
    };
  }

  private openLog(origin: LogOrigin): LogSink {
    const { detector, follower, depth = 'all' } = this.settings;
    const tally = new LogTally(this.tally.patterns, this.tally.facts, depth);
    return new LogAnalysis(
      origin,
      tally,
      depth === 'all' ? detector.watch() : undefined,
      this.prefilter,
      follower?.log(origin),
      (log) => {
        this.tally.patterns.close(tally.patterns);
        this.waiting.add(log);
      },
    );
  }

  private skipCopy({ analysis }: EndedLog, original: string): void {
    this.tally.files.skip(analysis.origin.path, `a second copy of ${original}`, analysis.origin.section);
    analysis.follower?.conclude(undefined);
  }

  private conclude(log: EndedLog, offsetMs?: number): void {
    const { analysis, clock, wrapper } = log;
    const { tally, origin } = analysis;
    const { path, section, placement } = origin;
    if (offsetMs) analysis.moveToUtc(offsetMs);

    const { redact } = this.settings;
    const format = tally.format();
    const identity = tally.identity.conclude(path, placement, placement.program, format);
    const component = redact(identity.component);
    const [namespace, pod, container, node] = [
      placement.namespace,
      placement.pod,
      placement.container,
      placement.node,
    ].map((name) => (name && section ? redact(name.slice(0, 253)) : name));
    const previous = placement.previous || this.waiting.copies.isEarlierRun(placement) || undefined;
    const { records, start, end } = tally;
    this.sawLog ||= format !== 'text' || !Number.isNaN(start) || tally.levels[UNKNOWN] !== records;

    this.state.noteLog({ time: end, isExact: clock.basis === 'explicit' || clock.basis === 'wrapper' }, namespace);
    this.tally.merge(tally, path, component);
    // Spelt out, because adding to a spread object takes V8's slow path, which shows with 20,000 files.
    this.tally.files.add({
      path,
      section,
      status: 'parsed',
      format,
      wrapper,
      component,
      version: identity.version,
      namespace,
      pod,
      container,
      node,
      previous,
      records,
      levels: levelCountsOf(tally.levels),
      start,
      end,
      timeBasis: offsetMs && clock.basis === 'assumed-utc' ? 'neighbour' : clock.basis,
      zoneMinutes: offsetMs ? offsetMs / MINUTE : clock.zoneMinutes,
      zoneByNeighbour: offsetMs ? true : undefined,
    });
    analysis.watcher?.close({
      isEvents: format === 'event',
      path,
      section,
      component,
      namespace,
      pod,
      container,
      node,
      previous,
      records,
      start,
      end,
    });
    analysis.follower?.conclude({ component, namespace, pod, container, node, records, settle: analysis.settle });
  }
}
