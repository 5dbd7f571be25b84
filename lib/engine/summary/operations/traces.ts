import { goDurationMs } from '../../../base/go-duration.ts';
import type { RecordView } from '../../read/record-view.ts';
import type { Facts } from './facts.ts';

const LONGEST_TEXT = 16_384;
const NAME = /^"?Trace\[\d+\]: "([^"\n]{0,200})"/;
const TOTAL = ' (total time: ';
/** Clients trace their informers in the same way. */
const CLIENT_TRACE = /^(?:Reflector|DeltaFIFO|RealFIFO|iptables|Scheduling)/;
const ETCD_CALL = /\["[^"\n]{0,60} etcd3"[^\n]{0,1000}? (\d+)ms \(/g;
const ETCD_STEP = /-"(?:Txn call \w+|Transaction committed|Listing from storage done)"[^\n"]{0,500}? (\d+)ms \(/g;

function sumOf(steps: RegExp, text: string): number | undefined {
  let sum: number | undefined;
  steps.lastIndex = 0;
  for (let step = steps.exec(text); step; step = steps.exec(text)) sum = (sum ?? 0) + Number(step[1]);
  return sum;
}

function fieldOf(fields: string, name: string): string | null {
  const at = Math.max(fields.indexOf(` ${name}:`), fields.indexOf(`,${name}:`));
  return (at >= 0 && /^[^,]{0,500}/.exec(fields.slice(at + name.length + 2))?.[0]) || null;
}

function timesOf(text: string): { durationMs: number; etcdMs: number | undefined } | undefined {
  const name = NAME.exec(text)?.[1];
  const total = text.indexOf(TOTAL);
  if (name === undefined || total < 0) return undefined;
  const durationMs = goDurationMs(text.slice(total + TOTAL.length, text.indexOf(')', total)));
  if (CLIENT_TRACE.test(name) || Number.isNaN(durationMs)) return undefined;
  // A nested call's total runs until the trace is printed, so its own steps say more exactly where the time went.
  const etcdMs = name.includes('etcd3') ? durationMs : (sumOf(ETCD_STEP, text) ?? sumOf(ETCD_CALL, text));
  return { durationMs, etcdMs };
}

/** The fields end where the start time's parenthesis opens. */
function requestOf(text: string): { name: string; fields: string } {
  return { name: NAME.exec(text)?.[1] ?? '', fields: text.slice(0, text.lastIndexOf(' (', text.indexOf(TOTAL) - 1)) };
}

/** The API server logs a trace for each request over its threshold, mostly 500 ms. */
export function readTrace(record: RecordView, facts: Facts): void {
  const times = record.extract(LONGEST_TEXT, timesOf);
  if (!times) return;
  const { durationMs, etcdMs } = times;
  facts.measure('apiserver-slow-request', durationMs);
  facts.tracedMs += durationMs;
  facts.tracedEtcdMs += Math.min(etcdMs ?? 0, durationMs);
  if (!facts.isAmongSlowest(durationMs)) return;

  const { name, fields } = record.extract(LONGEST_TEXT, requestOf);
  facts.addSlowRequest({
    time: record.time,
    durationMs,
    verb: fieldOf(fields, 'verb') ?? name,
    resource: fieldOf(fields, 'resource'),
    client: fieldOf(fields, 'user-agent')?.split(/[/ ]/)[0] || fieldOf(fields, 'client'),
    url: fieldOf(fields, 'url'),
    etcdShare:
      etcdMs === undefined || durationMs === 0 ? null : Math.round(Math.min(1, etcdMs / durationMs) * 1000) / 1000,
    path: '',
    line: record.line,
  });
}
