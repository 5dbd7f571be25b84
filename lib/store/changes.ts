import { randomUUID } from 'node:crypto';
import { daySchema } from '../model/day.ts';
import { keys, nameIn } from './keys.ts';
import { listAll, type ObjectStore } from './object-store.ts';

/**
 * For each day that has archives, a stamp that changes after any of its digests does. Whatever was built from a day's
 * digests notes the stamp that it saw beforehand, and is current for as long as that stamp stands.
 */
export type Stamps = ReadonlyMap<string, string>;

export async function markChanged(results: ObjectStore, day: string): Promise<void> {
  await results.put(keys.change(day), randomUUID());
}

/** Oldest day first. */
export async function readStamps(results: ObjectStore): Promise<Stamps> {
  const stamps = (await listAll(results, keys.changes)).map(({ key, etag }) => [nameIn(key), etag] as const);
  return new Map(stamps.filter(([day]) => daySchema.safeParse(day).success));
}
