import { formatBytes, plural } from '../lib/base/format.ts';
import type { AnalyzeOptions } from '../lib/engine/analyze/options.ts';
import type { Input } from '../lib/model/input.ts';
import { keepHeapSmall, LARGE_INPUT_BYTES } from './heap.ts';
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
  let isLarge = false;
  const onProgress: AnalyzeOptions['onProgress'] = ({ inputBytes, unpackedBytes, members }) => {
    if (!isLarge && unpackedBytes > LARGE_INPUT_BYTES) {
      isLarge = true;
      keepHeapSmall();
    }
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
