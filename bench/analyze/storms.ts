// Synthetic outages of 5,000 unrelated pods, which fill every table that an analysis keeps.
import { tarEntryOf } from '../../lib/local/sample/tarball.ts';
import { type Archive, cached, type Size } from './archives.ts';
import { seededRandom } from './corpus.ts';

const PODS = 5000;
const START = Date.UTC(2026, 4, 12, 10);

const wordOf = (n: number): string =>
  [...String(n)].map((digit) => 'bo du fi go hu ky lo mi no pu'.split(' ')[Number(digit)]).join('');

const OF_KUBELET = (pod: string): string[] => [
  `"Probe failed" probeType="Liveness" pod="shop/${pod}" containerName="app"`,
  `"Error syncing pod, skipping" err="CrashLoopBackOff: back-off 2m40s restarting failed container=app pod=${pod}_shop(5d1c)" pod="shop/${pod}"`,
  `"Unable to schedule pod; no fit; waiting" pod="shop/${pod}" err="3 Insufficient cpu."`,
];

const OF_PROGRAM = (name: string): string[] => [
  `"Reconciler error" err="secret not found" namespace="team-${name}" name="${name}"`,
  `write /data/${name}: no space left on device`,
  `Get "https://${name}.example.com:8443/v1": dial tcp 192.0.2.7:8443: connect: connection refused`,
  `dial tcp: lookup ${name}.example.com on 192.0.2.10:53: no such host`,
  `"The ${name} ledger is out of balance"`,
];

/** Words in no order, which compress about as well as a real record's detail. */
function detailOf(seed: number, bytes: number): string {
  const random = seededRandom(seed);
  let detail = '';
  while (detail.length < bytes) detail += `${wordOf(random(5000))} `;
  return detail;
}

function lineOf(size: Size, second: number, message: string, padding: number): string {
  const clock = new Date(START + 1000 * second).toISOString().slice(11, 23);
  const detail = padding > 0 ? ` detail="${detailOf(size.records, padding)}"` : '';
  size.records++;
  return `E0512 ${clock}000       1 main.go:9] ${message}${detail}\n`;
}

function entryOf(size: Size, path: string, lines: readonly string[]): Buffer {
  const body = Buffer.from(lines.join(''));
  size.bytes += body.length;
  return Buffer.concat(tarEntryOf(path, body, new Date(START + 3_600_000)));
}

const range = (length: number): number[] => Array.from({ length }, (_, n) => n);

/** Each pod fails once a minute in the kubelet's log, and in those of its own containers. */
export function stormOfLogs(logs: number, paddingBytes: number): Promise<Archive> {
  const minutes = range(paddingBytes > 0 ? 2 : 10);
  return cached(`storm-${logs}-by-${paddingBytes}.tar.gz`, function* (size) {
    const said = (minute: number, n: number, messages: string[]): string[] =>
      messages.map((message) => lineOf(size, 60 * minute + (60 * n) / PODS, message, paddingBytes));
    const kubelet = minutes.flatMap((minute) => range(PODS).flatMap((n) => said(minute, n, OF_KUBELET(wordOf(n)))));
    yield entryOf(size, 'worker-1/kubelet.log', kubelet);
    for (const log of range(logs)) {
      const n = log % PODS;
      const lines = minutes.flatMap((minute) => said(minute, n, OF_PROGRAM(wordOf(log))));
      yield entryOf(size, `worker-1/pods/shop_${wordOf(n)}_5d1c0e77/app-${wordOf(log)}/0.log`, lines);
    }
    yield Buffer.alloc(1024);
  });
}

/** Controllers with a log each, which all wait for their zone. Each fails twice on each of its objects. */
export function stormOfObjects(logs: number, objects: number, paddingBytes: number): Promise<Archive> {
  return cached(`storm-${logs}-on-${objects}-by-${paddingBytes}.tar.gz`, function* (size) {
    for (const log of range(logs)) {
      const lines = range(2 * objects).flatMap((n) =>
        OF_PROGRAM(wordOf(objects * log + (n % objects))).map((message) =>
          lineOf(size, (60 * n) / objects, message, paddingBytes),
        ),
      );
      yield entryOf(size, `worker-1/pods/shop_${wordOf(log)}_5d1c0e77/app/0.log`, lines);
    }
    yield Buffer.alloc(1024);
  });
}

/** 500 controllers' logs in one stream, as `kubectl logs --prefix` writes it. Each fails on 200 objects. */
export function interleavedStorm(): Promise<Archive> {
  return cached('storm-interleaved.log.gz', function* (size) {
    for (const object of range(200)) {
      const lines = range(500).flatMap((n) =>
        OF_PROGRAM(wordOf(200 * n + object)).map(
          (message) => `[pod/${wordOf(n)}/app] ${lineOf(size, object / 4, message, 0)}`,
        ),
      );
      const chunk = Buffer.from(lines.join(''));
      size.bytes += chunk.length;
      yield chunk;
    }
  });
}
