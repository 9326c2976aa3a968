import { expect, test } from 'vitest';
import { isUnfitForWindows } from '../../src-main/platform/windows-names.ts';

test('names that Windows cannot hold, or takes for another file, are known', () => {
  const unfit = [
    'What now?.md',
    'a/10:30.md',
    'etc./a.md',
    'a ',
    'aux.md',
    'a/COM1',
    'nul .txt',
    'HEARTB~1.MD',
  ];
  const fit = [
    'a/../b.md',
    './.gitignore',
    'auxiliary.md',
    'com10.md',
    'about ~5 days.md',
    'version~12.md',
    '笔记.md',
  ];
  expect([...unfit, ...fit].filter(isUnfitForWindows)).toEqual(unfit);
});
