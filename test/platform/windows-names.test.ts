import { expect, onTestFinished, test, vi } from 'vitest';
import { checkNames } from '../../src-main/backup/remote/plan.ts';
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

test('on Windows, sync stops at such a name, which git would drop, and goes on once it is renamed', () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect(() => checkNames([{ path: 'Why?.md', theirs: {} }])).toThrow('Rename that file');
  expect(() => checkNames([{ path: 'Why?.md' }, { path: 'Why.md', theirs: {} }])).not.toThrow();
});
