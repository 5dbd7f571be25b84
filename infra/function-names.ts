export const FUNCTION_NAMES = ['ingest', 'nightly', 'api'] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];
