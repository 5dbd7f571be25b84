import type { Baseline } from '../../model/baseline.ts';
import type { IncidentsDocument } from '../../model/incidents.ts';
import type { Pattern, Summary } from '../../model/summary.ts';
import type { Snapshot } from '../cluster/objects.ts';
import type { LogWatcher } from '../match/log-watcher.ts';

export interface DiagnosisContext {
  /** Whether all input was read and held records. If not, the health is never `healthy`. */
  complete: boolean;
  records: number;
  /** The warning and error patterns, if there is a baseline to compare them with. */
  patterns: readonly Pattern[];
  snapshot: Snapshot;
  baseline: Baseline | undefined;
  /** Epoch milliseconds, by which overrides expire. */
  asOf: number;
  /** For what comes from the cluster's objects, before it is cut or put in the diagnosis. */
  redact(text: string): string;
}

export type Diagnosis = Omit<IncidentsDocument, 'schemaVersion' | 'id' | 'analyzer'> & Pick<Summary, 'cluster'>;

/** Finds the incidents of one archive. */
export interface Detector {
  /**
   * The literals that the reader looks for, without case, in each record's bytes after its header. A phrase with a
   * character that a format may escape is looked for by its longest plain part, so such a hit is only a candidate.
   */
  phrases: readonly string[];
  watch(): LogWatcher;
  diagnose(context: DiagnosisContext): Diagnosis;
}
