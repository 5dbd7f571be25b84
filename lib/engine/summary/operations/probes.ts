import { goDurationMs } from '../../../base/go-duration.ts';
import type { Extract, RecordView } from '../../read/record-view.ts';
import { firstGroupOf } from '../first-group.ts';
import type { Facts } from './facts.ts';
import { readTrace } from './traces.ts';

interface Probe {
  phrase: string;
  read(record: RecordView, facts: Facts): void;
}

/** Bounds the regexes' work. */
const LONGEST_TEXT = 16_384;

function probe<Found extends Extract>(
  phrase: string,
  find: (text: string) => Found | undefined,
  note: (facts: Facts, found: Found, record: RecordView) => void,
): Probe {
  return {
    phrase,
    read(record, facts) {
      const found = record.extract(LONGEST_TEXT, find);
      if (found !== undefined) note(facts, found, record);
    },
  };
}

function durationIn(regex: RegExp): (text: string) => number | undefined {
  return (text) => {
    const took = regex.exec(text)?.[1];
    return took === undefined ? undefined : goDurationMs(took);
  };
}

function latency(metric: string, phrase: string, regex: RegExp): Probe {
  return probe(phrase, durationIn(regex), (facts, ms) => facts.measure(metric, ms));
}

/** A probe whose groups are a certificate's namespace, or nothing, and its name. */
function naming(
  phrase: string,
  regex: RegExp,
  note: (facts: Facts, name: string, namespace: string | null, time: number) => void,
): Probe {
  function find(text: string): { name: string; namespace: string | null } | undefined {
    const [, namespace, name] = regex.exec(text) ?? [];
    return name === undefined ? undefined : { name, namespace: namespace || null };
  }
  return probe(phrase, find, (facts, { name, namespace }, { time }) => note(facts, name, namespace, time));
}

function numberIn(text: string, regex: RegExp): number | null {
  const digits = regex.exec(text)?.[1];
  return digits ? Number(digits) : null;
}

function databaseSize(key: string): Probe {
  const regex = new RegExp(` ${key}=(\\d{1,15})`);
  return probe(
    key,
    (text) => ({ sizeBytes: numberIn(text, regex), inUseBytes: numberIn(text, /-size-in-use-bytes=(\d{1,15})/) }),
    (facts, { sizeBytes, inUseBytes }, { time }) => {
      if (sizeBytes !== null) facts.noteDatabase({ time, sizeBytes, inUseBytes });
    },
  );
}

function apiGroupIn(text: string): string | undefined {
  const [, group, version] = /^"?Adding GroupVersion (\S{0,253}) (\S{1,63}) to /.exec(text) ?? [];
  return group ? `${group}/${version}` : version;
}

function noteRequest(facts: Facts, name: string, namespace: string | null, time: number): void {
  const certificate = facts.certificate(name, namespace);
  if (!certificate || !Number.isNaN(certificate.requestedAt)) return;
  certificate.requestedAt = time;
  certificate.readyAt = Number.NaN;
}

function noteReady(facts: Facts, name: string, namespace: string | null, time: number): void {
  const certificate = facts.certificate(name, namespace);
  if (certificate && Number.isNaN(certificate.readyAt)) certificate.readyAt = time;
}

/** A phrase to look for, and what a record that holds it tells an operator. */
export const FACT_PROBES: readonly Probe[] = [
  { phrase: '(total time: ', read: readTrace },
  latency('etcd-slow-request', 'apply request took too long', /^"apply request took too long".{0,200}? took="([^"]+)"/),
  latency('etcd-slow-request', ' took too long (', / took too long \(([^)]{1,30})\) to execute/),
  latency('etcd-slow-disk', 'slow fdatasync', /^"slow fdatasync".{0,200}? took="([^"]+)"/),
  latency('etcd-slow-disk', 'sync duration of ', /^"?sync duration of ([^, ]+)/),

  probe('Adding GroupVersion ', apiGroupIn, (facts, group) => facts.addApiGroup(group)),
  probe(
    'allocated clusterIPs',
    firstGroupOf(/^"allocated clusterIPs".{0,100}? service="([^"]{1,320})" clusterIPs=./),
    (facts, name, record) => {
      const said = record.text();
      if (said.length <= LONGEST_TEXT) facts.addService(name, { said, time: record.time });
      else facts.unlisted++;
    },
  ),
  probe(
    'finished scheduled compaction',
    durationIn(/^"?finished scheduled compaction.{0,200}?took[ ="]+([^")]+)/),
    (facts, ms) => facts.noteCompactions(1, ms),
  ),
  databaseSize('current-db-size-bytes'),
  databaseSize('backend-size-bytes'),
  naming('Certificate must be re-issued', / key="([^"/]{1,63})\/([^"]{1,253})"/, noteRequest),
  // cert-manager words a change of condition in two ways, the second from 1.17.
  naming(
    'Found status change for Certificate ',
    /^"?Found status change for Certificate "()([^"]{1,253})" condition "Ready": "\w+" -> "True"/,
    noteReady,
  ),
  naming(
    'status change for Certificate condition',
    / certificate="([^"/]{1,63})\/([^"]{1,253})" condition="Ready" .{0,100}\bstatus="True"/,
    noteReady,
  ),
];
