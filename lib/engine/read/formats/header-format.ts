import type { LevelRank } from '../../../model/level.ts';
import { defineFormat, type Format, type Header, plainMessage } from './format.ts';
import { levelNamed } from './level-names.ts';
import type { Line } from './line.ts';
import { readTimeValue } from './structured.ts';

export const DATE_TIME = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;

interface HeaderFormat
  extends Pick<Format, 'name' | 'firstCharacters' | 'lineStarts' | 'continuation' | 'complete' | 'samples'> {
  /** Regexes for all that comes before the message, with the groups `time`, `level` and `caller` where it has them. */
  headers: readonly string[];
  levelOf?(name: string): LevelRank;
  decode?: Format['decode'];
  /** Corrects the header that the groups gave. */
  adjust?(header: Header, groups: Record<string, string | undefined>, line: Line): void;
}

/** A format whose records are a header and then free text. */
export function headerFormat({ headers, levelOf = levelNamed, decode, adjust, ...rest }: HeaderFormat): Format {
  const regexes = headers.map((source) => new RegExp(`^${source}`));
  const scan = (line: Line, header: Header): boolean => {
    const head = line.head();
    for (const regex of regexes) {
      const match = regex.exec(head);
      if (!match) continue;
      const groups = match.groups ?? {};
      const { time, level, caller } = groups;
      if (time) {
        const timeStart = line.start + head.indexOf(time);
        readTimeValue(line.bytes, timeStart, timeStart + time.length, header.stamp);
      }
      if (level) header.level = levelOf(level);
      if (caller) {
        header.callerStart = head.indexOf(caller);
        header.callerEnd = header.callerStart + caller.length;
      }
      header.bodyStart = match[0].length;
      header.messageStart = match[0].length;
      adjust?.(header, groups, line);
      return true;
    }
    return false;
  };
  return defineFormat({ ...rest, scan, decode: decode ?? plainMessage });
}
