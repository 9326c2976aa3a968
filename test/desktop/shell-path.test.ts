import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { pathOfShell } from '../../src-main/desktop/shell-path.ts';
import { scratchFolder, writeFile } from '../support/home.ts';

test.skipIf(process.platform === 'win32')(
  "the shell's PATH is found, whatever its start-up files print or ask",
  async () => {
    const home = scratchFolder();
    vi.stubEnv('HOME', home);
    writeFile(
      join(home, '.bash_profile'),
      'printf "PATH=/said\\nUpdate? "; read -r _; PATH="/opt/my tools:/bin"',
    );
    expect(await pathOfShell('/bin/bash')).toBe('/opt/my tools:/bin');
    expect(await pathOfShell(join(home, 'no-shell'))).toBeUndefined();
  },
);
