import type { Problem } from '../../model/common.ts';
import type { Input } from '../../model/input.ts';
import type { Result } from '../../model/result.ts';
import type { Status } from '../../model/summary.ts';
import { createDetector } from '../diagnose/create-detector.ts';
import { builtInRules } from '../rules/rule-set.ts';
import { unpack } from '../unpack/unpack.ts';
import { ArchiveAnalysis, type Company } from './archive-analysis.ts';
import { type AnalysisRun, documentsOf } from './documents.ts';
import type { AnalyzeOptions } from './options.ts';
import { readingMembers } from './read-members.ts';
import { type Settings, settingsOf } from './settings.ts';

export type Analyzable = Input | Uint8Array | AsyncIterable<Uint8Array>;

function inputOf(given: Analyzable, name = 'input'): Input {
  if (Symbol.asyncIterator in given) return { name, read: () => given };
  if (!(given instanceof Uint8Array)) return given;
  async function* readRange(start: number, end: number): AsyncIterable<Uint8Array> {
    yield (given as Uint8Array).subarray(start, end);
  }
  return { name, size: given.length, read: () => readRange(0, given.length), readRange };
}

function beginRun(
  input: Input | undefined,
  options: AnalyzeOptions,
  settings: Settings,
  company: Company = {},
): AnalysisRun {
  const { redact, limits } = settings;
  const object = input && 'read' in input ? input : undefined;
  const {
    key = input?.name ?? 'input',
    size = object?.size ?? 0,
    uploadedAt = new Date(object?.modifiedAt ?? 0).toISOString(),
  } = options.source ?? {};
  const rules = options.rules ?? builtInRules();
  const detector = createDetector(
    (company.depth ?? 'all') === 'all' ? rules : { ...rules, rules: [], noise: [], overrides: [] },
  );
  const { maxRecordBytes } = limits;
  const analysis = new ArchiveAnalysis({
    detector,
    redact,
    inputName: redact(key),
    uploadedAt: Date.parse(uploadedAt),
    maxRecordBytes,
    ...company,
  });
  return {
    analysis,
    detector,
    rulesHash: rules.hash,
    redact,
    source: { ...options.source, key, size, uploadedAt },
    unpackedBytes: 0,
  };
}

/** `analyze`, in company. */
export async function analyzeInput(input: Input, options: AnalyzeOptions, company: Company = {}): Promise<Result> {
  const settings = settingsOf(options);
  const run = beginRun(input, options, settings, company);
  const { signal, onProgress } = options;
  const { follower } = company;
  const members = readingMembers(run.analysis, settings.reader);
  const { inputBytes, unpackedBytes } = await unpack(input, follower?.members?.(members) ?? members, {
    limits: settings.limits,
    signal,
    pace(progress) {
      onProgress?.(progress);
      return follower?.pace?.();
    },
  });
  // A stream's or a folder's size is only known now.
  const source = { ...run.source, size: run.source.size || inputBytes };
  return documentsOf({ ...run, source, unpackedBytes }, options);
}

/**
 * Analyzes an archive or a log in one streaming pass. It reads no clock, environment or network: the same bytes and
 * options give the same result. Bad input gives a `partial` or `rejected` result; it throws only for bad options and
 * what the input itself throws.
 */
export function analyze(input: Analyzable, options: AnalyzeOptions = {}): Promise<Result> {
  return analyzeInput(inputOf(input, options.source?.key), options);
}

/** The result for an object that could not be read at all. */
export function emptyResult(status: Status, problems: readonly Problem[], options: AnalyzeOptions): Result {
  const run = beginRun(undefined, options, settingsOf(options));
  for (const problem of problems) run.analysis.problem(problem);
  return documentsOf({ ...run, status }, options);
}
