import { createHash } from 'node:crypto';
import packageJson from '../../../package.json' with { type: 'json' };
import type { Redactor } from '../../base/redact/redactor.ts';
import { isoOrNull, type Problem, SCHEMA_VERSION } from '../../model/common.ts';
import type { Verdict } from '../../model/incidents.ts';
import { WARN } from '../../model/level.ts';
import type { Result } from '../../model/result.ts';
import type { FileSummary, Source, Status } from '../../model/summary.ts';
import type { Detector } from '../diagnose/detector.ts';
import type { ArchiveAnalysis } from './archive-analysis.ts';
import type { AnalyzeOptions } from './options.ts';

export interface AnalysisRun {
  analysis: ArchiveAnalysis;
  detector: Detector;
  rulesHash: string;
  redact: Redactor;
  source: Source;
  unpackedBytes: number;
  /** Set when the input could not be read at all. */
  status?: Status;
}

function whyNoRecords(files: readonly FileSummary[]): Problem {
  const [only] = files;
  if (!only) return { code: 'no-logs', message: 'The input holds no files.' };
  if (files.length > 1) return { code: 'no-logs', message: 'None of the files in the input is a log with records.' };
  const { path, reason } = only;
  if (reason === 'empty') return { code: 'empty-input', message: 'The file is empty.', path };
  return { code: 'not-a-log', message: `The file is not a log or an archive of logs: ${reason}.`, path };
}

function noVerdict(headline: string): Verdict {
  return { health: 'unknown', headline, rootCause: null, confidence: 'low', now: 'unknown' };
}

/** Turns a finished run into the two documents. */
export function documentsOf(run: AnalysisRun, options: AnalyzeOptions): Result {
  const { analysis, detector, redact, source, unpackedBytes } = run;
  const snapshot = analysis.finish();
  const { totals, allPatterns } = analysis.tally.finish();
  const { records, levels, start, end, omitted, ...details } = totals;

  const isEmpty = records === 0 && analysis.state.found === 0;
  omitted.push(...analysis.state.omissions());

  const found = analysis.problems.list();
  const problems = isEmpty && found.length === 0 ? [whyNoRecords(totals.files)] : found;
  const ranOutOfTime = problems.some(({ code }) => code === 'deadline');
  const status = run.status ?? (isEmpty && !ranOutOfTime ? 'rejected' : problems.length > 0 ? 'partial' : 'complete');
  if (analysis.problems.unlisted > 0) {
    omitted.push({
      what: 'problems',
      count: analysis.problems.unlisted,
      reason: 'Only the first few of each kind are listed.',
    });
  }

  const { cluster, ...diagnosis } = detector.diagnose({
    complete: status === 'complete',
    records,
    // Only a comparison reads them.
    patterns: options.baseline
      ? allPatterns
          .filter(({ level }) => level >= WARN)
          .map(({ patternOf, exampleOf }) => ({ ...patternOf(), example: exampleOf() }))
      : [],
    snapshot,
    baseline: options.baseline,
    asOf: options.asOf?.getTime() ?? Date.parse(source.uploadedAt),
    redact,
  });
  let { verdict } = diagnosis;
  if (isEmpty) verdict = noVerdict(`Nothing could be analyzed. ${problems[0]?.message ?? ''}`.trimEnd());
  else if (!analysis.sawLog && !analysis.state.sawLive && diagnosis.incidents.length === 0) {
    verdict = noVerdict(
      records === 0
        ? 'The input holds no logs, and no object with a status, so it does not show how a cluster is doing.'
        : 'The input is text, but no line has a time, a level or a known log format, so it may not be a log.',
    );
  }

  const id =
    options.id ??
    createHash('sha256')
      .update(JSON.stringify([source.key, source.size, records, levels, start, end]))
      .digest('hex')
      .slice(0, 20);
  const capturedAt = isoOrNull(snapshot.capturedAt);
  const common = { schemaVersion: SCHEMA_VERSION, id } as const;
  const analyzer = { version: packageJson.version, rulesHash: run.rulesHash };
  const about = { project: options.project ?? 'default', labels: options.labels ?? {}, source, analyzer };
  return {
    summary: {
      ...common,
      ...about,
      status,
      problems,
      records,
      levels,
      start,
      end,
      capturedAt,
      ...(cluster && { cluster }),
      unpackedBytes,
      ...details,
      omitted,
    },
    incidents: {
      ...common,
      analyzer,
      ...diagnosis,
      verdict,
      notices: [
        ...(options.notices ?? []),
        ...analysis.waiting.zones.notices(snapshot.capturedAt),
        ...diagnosis.notices,
      ],
    },
  };
}
