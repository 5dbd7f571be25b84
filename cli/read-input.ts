import { formatBytes, plural } from '../lib/base/format.ts';
import type { AnalyzeOptions } from '../lib/engine/analyze/options.ts';
import type { Input } from '../lib/model/input.ts';
import { heapKeeper } from './heap.ts';
import { openInput } from './open-input.ts';
import { startProgress } from './output.ts';

/** Opens the input that a command was given, and shows progress while `read` works through it. */
export async function readInput<Answer>(
  path: string,
  how: {
    options: AnalyzeOptions;
    rereadable?: boolean;
    read(input: Input, options: AnalyzeOptions, done: () => void): Promise<Answer>;
  },
): Promise<Answer> {
  const { input, source, close } = await openInput(path, { rereadable: how.rereadable });
  const progress = startProgress('Reading');
  const keepHeapSmall = heapKeeper();
  const onProgress: AnalyzeOptions['onProgress'] = ({ inputBytes, unpackedBytes, members }) => {
    keepHeapSmall(members);
    if (!process.stderr.isTTY) return;
    const share = source.size ? `${Math.min(100, Math.floor((100 * inputBytes) / source.size))}%, ` : '';
    progress.update(`${share}${formatBytes(unpackedBytes)} in ${plural(members, 'file')}`);
  };
  try {
    return await how.read(input, { ...how.options, source, onProgress }, progress.stop);
  } finally {
    progress.stop();
    await close();
  }
}
