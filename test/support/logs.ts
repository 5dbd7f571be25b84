// Synthetic logs in the real formats, and the ways in which logs get wrapped and saved.
import { lines } from './reading.ts';

const HOOK =
  'failed calling webhook "mutate.example.com": failed to call webhook: Post "https://hooks.tools.svc:443/mutate?timeout=10s": dial tcp 192.0.2.80:443: connect: connection refused';

/** Nine records, of 4 March 2026. Only the trace states the year. */
export const APISERVER_LOG = lines(
  'I0304 10:00:00.100200       1 server.go:150] Version: v1.30.4',
  'I0304 10:00:01.000001       1 handler.go:286] Adding GroupVersion apps v1 to ResourceManager',
  'I0304 10:00:01.200000       1 handler.go:286] Adding GroupVersion  v1 to ResourceManager',
  'I0304 10:00:02.000000       1 alloc.go:330] "allocated clusterIPs" service="shop/café" clusterIPs={"IPv4":"192.0.2.17","IPv6":"2001:db8::17"}',
  'I0304 10:00:03.000000       1 controller.go:615] quota admission added evaluator for: jobs.batch',
  'I0304 10:00:20.900000       1 trace.go:236] Trace[42]: "Update" accept:application/json, */*,audit-id:0b1c2d3e-0000-4000-8000-000000000001,client:192.0.2.9,protocol:HTTP/2.0,resource:leases,scope:resource,url:/apis/coordination.k8s.io/v1/namespaces/shop/leases/cart,user-agent:cart-operator/v1.2.0 (linux/amd64) kubernetes/0000000,verb:PUT (04-Mar-2026 10:00:20.100) (total time: 800ms):',
  'Trace[42]: ["GuaranteedUpdate etcd3" audit-id:0b1c2d3e-0000-4000-8000-000000000001,key:/leases/shop/cart,type:*coordination.Lease,resource:leases.coordination.k8s.io 799ms (10:00:20.101)',
  'Trace[42]:  ---"Txn call completed" 600ms (10:00:20.899)]',
  'Trace[42]: [800.4ms] [800.4ms] END',
  `W0304 10:00:30.000000       1 dispatcher.go:210] Failed calling webhook, failing open mutate.example.com: ${HOOK}`,
  `E0304 10:00:30.000050       1 dispatcher.go:214] ${HOOK}`,
  'I0304 10:09:00.000000       1 controller.go:615] quota admission added evaluator for: pods',
);

const etcdLine = (clock: string, level: string, caller: string, msg: string, fields = {}) =>
  JSON.stringify({ level, ts: `2026-03-04T${clock}Z`, caller, msg, ...fields });
const slowApply = (clock: string, took: string) =>
  etcdLine(clock, 'warn', 'etcdserver/util.go:170', 'apply request took too long', {
    took,
    'expected-duration': '100ms',
    prefix: 'read-only range ',
    request: 'key:"/registry/pods/shop/" } {"limit":1',
  });

/** Five records. */
export const ETCD_LOG = lines(
  etcdLine('10:00:00.000001', 'info', 'embed/etcd.go:308', 'starting an etcd server', { 'etcd-version': '3.5.15' }),
  slowApply('10:00:05.000001', '120.5ms'),
  slowApply('10:00:06.000001', '1.2s'),
  slowApply('10:00:07.000001', '200000µs'),
  etcdLine('10:05:00.000001', 'info', 'mvcc/kvstore_compaction.go:69', 'finished scheduled compaction', {
    took: '31.5ms',
    'current-db-size-bytes': 8_000_000,
    'current-db-size-in-use-bytes': 3_000_000,
  }),
);

function eachLine(wrap: (line: string, time: string) => string) {
  return (log: string) => {
    let time = '';
    const wrapped = log
      .trimEnd()
      .split('\n')
      .map((line) => {
        const clock = /^(?:[IWEF]0304 |\{"level":"\w+","ts":"2026-03-04T)([\d:.]{15})/.exec(line)?.[1];
        if (clock) time = `2026-03-04T${clock}000Z`;
        return wrap(line, time);
      });
    return lines(...wrapped);
  };
}

const piecesOf = (line: string) => line.match(/.{1,70}/gu) ?? [];

function firehose(log: string) {
  const events = log
    .trimEnd()
    .split(/\n(?!Trace)/)
    .map((message, n) => ({ id: `${n}`, timestamp: Date.UTC(2026, 2, 4, 10, 0, 7, n), message }));
  const delivery = (messageType: string, logEvents: unknown[]) =>
    JSON.stringify({
      messageType,
      owner: '111122223333',
      logGroup: '/aws/eks/shop/cluster',
      logStream: 'stream',
      subscriptionFilters: ['all'],
      logEvents,
    });
  const check = { id: '', timestamp: 1, message: 'CWL CONTROL MESSAGE: a health check' };
  return (
    delivery('CONTROL_MESSAGE', [check]) +
    delivery('DATA_MESSAGE', events.slice(0, 2)) +
    delivery('DATA_MESSAGE', events.slice(2))
  );
}

const cri = eachLine((line, time) =>
  piecesOf(line)
    .map((piece, n, all) => `${time} stderr ${n + 1 < all.length ? 'P' : 'F'} ${piece}`)
    .join('\n'),
);
const utf16 = (log: string) => Buffer.from(log.replaceAll('\n', '\r\n'), 'utf16le');

export const SAVED_AS: Record<string, (log: string) => string | Buffer> = {
  CRLF: (log) => log.replaceAll('\n', '\r\n'),
  'CR alone': (log) => log.replaceAll('\n', '\r'),
  'a BOM': (log) => `\ufeff${log}`,
  'UTF-16': (log) => utf16(`\ufeff${log}`),
  'UTF-16 with no BOM': utf16,
  'big-endian UTF-16': (log) => utf16(`\ufeff${log}`).swap16(),
  'no last newline': (log) => log.trimEnd(),
  'blank lines': (log) => `\n${log.replaceAll('\n', '\n \n\n')}`,
  'trailing spaces': (log) => log.replaceAll('\n', '  \n'),
  'colour codes': eachLine((line) => `\x1b[1;31m${line}\x1b[0m`),
  'runs of NULs': (log) => '\0'.repeat(9000) + log.replace('\n', `\n${'\0'.repeat(300)}`),
  'newlines lost': (log) => log.replaceAll('\n', ' '),
  'newlines deleted': (log) => log.replaceAll('\n', ''),
  'a CloudWatch export with newlines lost': (log) =>
    eachLine((line, time) => `${time.slice(0, 23)}Z ${line}`)(log).replaceAll('\n', ' '),
  'RFC 5424 with newlines lost': (log) =>
    eachLine((line, time) => `<30>1 ${time.slice(0, 23)}Z node-a hyperkube 811 - - ${line}`)(log).replaceAll('\n', ' '),
  'journalctl --no-hostname': eachLine((line, time) => `Mar 04 ${time.slice(11, 19)} hyperkube[811]: ${line}`),
  'journalctl -o short-monotonic': eachLine((line) => `[  812.004311] node-a hyperkube[811]: ${line}`),
  'journalctl -o short-unix': eachLine(
    (line, time) => `${Math.floor(Date.parse(time) / 1000)}.000000 node-a hyperkube[811]: ${line}`,
  ),
  'aws logs get-log-events': (log) => {
    const event = eachLine((message, time) =>
      JSON.stringify({ timestamp: Date.parse(time), message, ingestionTime: 1 }),
    );
    const events = event(log)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    return JSON.stringify({ events, nextForwardToken: 'f/1' }, null, 4);
  },
  'the LF of CRLF lost': (log) => log.replaceAll('\n', '\r '),
  'CRLF lost': (log) => log.replaceAll('\n', '  '),
  CRI: cri,
  'CRI with newlines lost': (log) => eachLine((line, time) => `${time} stdout F ${line}`)(log).replaceAll('\n', ' '),
  'Docker json-file': eachLine((line, time) =>
    piecesOf(line)
      .map((piece, n, all) =>
        JSON.stringify({ log: n + 1 < all.length ? piece : `${piece}\n`, stream: 'stderr', time }),
      )
      .join('\n'),
  ),
  'Fluent Bit': eachLine((log, time) =>
    JSON.stringify({ time, stream: 'stderr', log, kubernetes: { pod_name: 'a', container_name: 'c' } }),
  ),
  'kubectl --timestamps': eachLine((line, time) => `${time} ${line}`),
  'kubectl --prefix --timestamps': eachLine((line, time) => `[pod/a/c] ${time} ${line}`),
  'a CloudWatch export': eachLine((line, time) => (line.startsWith('Trace') ? line : `${time.slice(0, 23)}Z ${line}`)),
  'a Firehose delivery': firehose,
  journalctl: eachLine((line, time) => `Mar 04 ${time.slice(11, 19)} node-a hyperkube[811]: ${line}`),
  'journalctl -o short-iso': eachLine((line, time) => `${time.slice(0, 19)}+0000 node-a hyperkube[811]: ${line}`),
  'journalctl -o json': eachLine((line, time) =>
    JSON.stringify({
      PRIORITY: '6',
      MESSAGE: /é/.test(line) ? [...Buffer.from(line)] : line,
      __REALTIME_TIMESTAMP: `${Date.parse(time)}000`,
      _COMM: 'hyperkube',
    }),
  ),
  'syslog 3164': eachLine((line, time) => `<30>Mar  4 ${time.slice(11, 19)} node-a hyperkube: ${line}`),
  'syslog 5424': eachLine(
    (line, time) => `<30>1 ${time.slice(0, 26)}Z node-a hyperkube 811 - [meta@32473 note="a \\] b"] ${line}`,
  ),
};

const REFUSED =
  'Get "https://192.0.2.1:443/apis/coordination.k8s.io/v1/namespaces/shop/leases/cart-lock": dial tcp 192.0.2.1:443: connect: connection refused';

/** A controller that cannot reach the API server, loses its lease and exits. */
export const OUTAGE_LOG = lines(
  'I0304 10:00:00.000000       1 leaderelection.go:260] successfully acquired lease shop/cart-lock',
  ...[0, 2, 4, 6, 8].map(
    (second) =>
      `E0304 10:20:0${second}.000000       1 leaderelection.go:332] error retrieving resource lock shop/cart-lock: ${REFUSED}`,
  ),
  'I0304 10:20:10.000000       1 leaderelection.go:285] failed to renew lease shop/cart-lock: timed out waiting for the condition',
  'E0304 10:20:10.100000       1 main.go:35] "problem running manager" err="leader election lost"',
);
