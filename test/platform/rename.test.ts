import { renameSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renamePatiently } from '../../src-main/platform/rename.ts';

// No other system refuses a rename because a file is open.
vi.mock('node:fs', () => ({ renameSync: vi.fn() }));

test('on Windows a rename outwaits a scanner, but not for ever, nor past a change of mind', () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const refuse = () => {
    throw Object.assign(new Error('in use'), { code: 'EPERM' });
  };
  vi.mocked(renameSync).mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  expect(renamePatiently('a', 'b')).toBe(true);
  expect(renameSync).toHaveBeenCalledTimes(3);

  vi.mocked(renameSync).mockImplementation(refuse);
  expect(renamePatiently('a', 'b', vi.fn().mockReturnValueOnce(true))).toBe(false);
  expect(() => renamePatiently('a', 'b')).toThrow('in use');
});
