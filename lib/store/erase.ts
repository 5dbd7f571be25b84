import * as z from 'zod';
import { SCHEMA_VERSION } from '../model/common.ts';
import { stemOf, uploadDayOf } from './archive-id.ts';
import { positionOf } from './archive-index.ts';
import { markChanged } from './changes.ts';
import { deleteAll } from './documents.ts';
import { keys } from './keys.ts';
import type { ObjectStore } from './object-store.ts';

/** Keeps an archive from being analyzed again, and lets an erasure that was cut short be finished. */
export const tombstoneSchema = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  project: z.string(),
});

export async function isForgotten(results: ObjectStore, id: string): Promise<boolean> {
  return (await results.head(keys.tombstone(id))) !== undefined;
}

/**
 * Deletes what is stored for one archive, the commit mark first. Its entry among the sources stays: it holds nothing
 * but hashes, and leads from the upload's key to the tombstone.
 */
export async function erase(results: ObjectStore, id: string, project: string): Promise<void> {
  const day = uploadDayOf(id);
  await results.delete(keys.digest(id));
  await markChanged(results, day);
  await results.delete(keys.request(stemOf(id)));
  const entries = [keys.index(), keys.index(project)].map((listing) => listing + positionOf(id));
  const prefixes = [...entries, keys.archive(id), keys.records(project, id), keys.rollUps(day)];
  await Promise.all(prefixes.map((prefix) => deleteAll(results, prefix)));
}
