import { groupBy } from '../../base/group-by.ts';
import type { Redactor } from '../../base/redact/mark.ts';
import { WaitingTexts } from '../../base/redact/waiting-texts.ts';
import { INFO, WARN } from '../../model/level.ts';
import type { ClusterEvent } from '../cluster/objects.ts';
import { defineFormat } from '../read/formats/format.ts';
import { klog } from '../read/formats/klog.ts';
import { FramedRecord } from '../read/framing/framed-record.ts';
import type { LogSink, Section } from '../read/framing/log-sink.ts';
import { Neighbourhood } from '../read/framing/neighbourhood.ts';
import { LogClock } from '../read/time/log-clock.ts';

/** An Event is written out as the body of a structured klog record, which is how rules know a kubelet's words. */
const EVENT = defineFormat({ ...klog, name: 'event' });

function fieldsOf({ reason, about }: ClusterEvent): string {
  const { kind, namespace, name, container } = about;
  const key = kind === 'Pod' ? 'pod' : kind === 'Node' ? 'node' : 'object';
  const field = (label: string, value: string | undefined): string =>
    value ? ` ${label}=${JSON.stringify(value)}` : '';
  const object = field(key, namespace ? `${namespace}/${name}` : name);
  return field('reason', reason) + field('kind', kind) + object + field('containerName', container);
}

function fill(record: FramedRecord, event: ClusterEvent): void {
  const quoted = JSON.stringify(event.message);
  record.bytes = Buffer.from(quoted + fieldsOf(event));
  record.end = record.bytes.length;
  record.header.reset(EVENT, Buffer.byteLength(quoted) - 1);
  record.header.messageStart = 1;
  record.level = record.header.level = event.isWarning ? WARN : INFO;
  record.line = event.source.line;
  record.offset = event.source.offset;
  record.time = event.last.time;
  record.repeats = event.count;
  record.repeatedSince = event.first.time;
  record.seal();
}

export function recordOfEvent(event: ClusterEvent, redact: Redactor): FramedRecord {
  const record = new FramedRecord(redact);
  fill(record, event);
  return record;
}

export function sectionOfEvent({ from, node }: ClusterEvent): Section {
  return { name: from ? `events of ${from}` : 'events', program: from, node };
}

/** Passes on events, which are in time order, as records: one log for each file, reporting component and node. */
export function replayEvents(
  events: readonly ClusterEvent[],
  redact: Redactor,
  openLog: (path: string, section: Section) => LogSink,
): void {
  const longTexts = new WaitingTexts();
  for (const group of groupBy(events, ({ source, from, node }) => `${source.path}\n${from}\n${node}`).values()) {
    const { source, last } = group[0];
    const log = openLog(source.path, sectionOfEvent(group[0]));
    const neighbourhood = new Neighbourhood(redact, longTexts);
    const record = new FramedRecord(redact, neighbourhood);
    for (const event of group) {
      fill(record, event);
      log.record(record);
    }
    const clock = new LogClock({ year: undefined, zone: undefined }, undefined);
    if (!Number.isNaN(last.time)) clock.basis = 'explicit';
    log.end(clock, undefined);
    neighbourhood.end();
  }
}
