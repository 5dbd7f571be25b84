import { execFileSync } from 'node:child_process';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { beforeEach, expect, it, vi } from 'vitest';
import { heapKeeper } from '../../cli/heap.ts';

vi.mock('node:v8');
beforeEach(() => vi.resetAllMocks());

it.each([
  ['leaves a modest input alone', 499, 20, 0],
  ['reins in the heap once for many files', 500, 20, 2],
  ['reins it in once if much is kept', 1, 30, 2],
  ['reins it in further if very much is kept', 1, 90, 3],
])('%s', (_, files, megabytes, flags) => {
  getHeapSpaceStatistics.mockReturnValue([{ space_name: 'old_space', space_used_size: megabytes * 2 ** 20 }]);
  const keepHeapSmall = heapKeeper();
  for (let turn = 0; turn < 3; turn++) keepHeapSmall(files);
  expect(setFlagsFromString).toHaveBeenCalledTimes(flags);
});

it("sets only flags that this Node's V8 has", () => {
  const options = execFileSync(process.execPath, ['--v8-options'], { encoding: 'utf8' });
  heapKeeper()(500);
  const names = setFlagsFromString.mock.calls.map(([flag]) => flag.replace(/^--(?:no-)?|=.*/g, ''));
  expect(names.map((name) => options.includes(`--${name} (`))).toEqual([true, true]);
});
