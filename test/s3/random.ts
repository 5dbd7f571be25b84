import { createHash } from 'node:crypto';

/** Numbers in [0, 1) that depend on nothing but the names, so that concurrent work draws the same ones on every run. */
export function randomFor(...names: (string | number)[]): () => number {
  let draws = 0;
  return () =>
    createHash('sha256')
      .update(JSON.stringify([names, draws++]))
      .digest()
      .readUInt32BE() /
    2 ** 32;
}
