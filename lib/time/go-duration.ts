const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5 };
const PART = /(\d+(?:\.\d+)?)(ns|[uµμ]s|ms|s|m|h)/y;

/** A Go duration such as `103.2ms` or `1m2.5s` in milliseconds; NaN for anything else. */
export function goDurationMs(text: string): number {
  let ms = 0;
  PART.lastIndex = 0;
  do {
    const part = PART.exec(text);
    if (!part) return Number.NaN;
    ms += Number(part[1]) * (UNIT_MS[part[2] as string] as number);
  } while (PART.lastIndex < text.length);
  return ms;
}
