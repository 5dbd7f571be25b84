import { gzipSync } from 'node:zlib';
import { randomFor } from './random.ts';

// Synthetic klog text, in the wording of kube-apiserver.
const TROUBLE = [
  (second) =>
    `W0312 09:${second}       1 dispatcher.go:210] Failed calling webhook, failing open policy.example.com: ` +
    'failed calling webhook "policy.example.com": failed to call webhook: ' +
    'Post "https://policy.example.svc:443/mutate?timeout=10s": dial tcp 192.0.2.10:443: connect: connection refused',
  (second) =>
    `E0312 09:${second}       1 status.go:71] apiserver received an error that is not an metav1.Status: ` +
    'rpctypes.EtcdError{code:0xe, desc:"etcdserver: request timed out"}: etcdserver: request timed out',
];

/** A log of `lines` records. Which trouble it holds, if any, follows from `seed`. */
export function syntheticLog(seed: string | number, lines: number): Buffer {
  const random = randomFor('log', seed);
  const trouble = TROUBLE[Math.floor(random() * (TROUBLE.length + 1))];
  const records = Array.from({ length: lines }, (_, line) => {
    const second = new Date((line / lines) * 600_000).toISOString().slice(14, 23).concat('000');
    if (trouble && line > lines / 2 && line % 10 === 0) return trouble(second);
    const name = `web-${Math.floor(random() * 1e9)}`;
    return `I0312 09:${second}       1 alloc.go:330] "allocated clusterIPs" service="shop/${name}" clusterIPs={"IPv4":"192.0.2.${line % 250}"}`;
  });
  return Buffer.from(`${records.join('\n')}\n`);
}

/** Mostly sound uploads, plain and compressed. A few are empty, binary or cut short, and must end the same way too. */
export function syntheticUpload(index: number): { key: string; bytes: Buffer } {
  const log = syntheticLog(index, 100 + ((index * 37) % 400));
  const packed = gzipSync(log);
  const key = `uploads/${['api', 'edge', 'Nightly Soak'][index % 3]}/run ${index}+é.log`;
  if (index % 50 === 7) return { key, bytes: Buffer.alloc(0) };
  if (index % 50 === 17) return { key, bytes: packed.subarray(20) };
  if (index % 50 === 27) return { key, bytes: packed.subarray(0, packed.length >> 1) };
  return { key, bytes: index % 2 ? packed : log };
}
