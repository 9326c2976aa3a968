// Windows has no git, and macOS only a stub that opens a prompt, so their installers carry dugite's.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packagePath } from '../platform/paths.ts';

const folder = packagePath('..', 'bundled-git');

// Windows would look for a program in the folder that it is to work in first, and a workspace may hold a git.exe.
if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';

export function gitProgram(): { program: string; env?: Record<string, string> } {
  if (!existsSync(folder)) return { program: 'git' };
  if (process.platform === 'win32') {
    const PATH = [join(folder, 'usr', 'bin'), process.env.PATH].join(delimiter);
    return { program: join(folder, 'cmd', 'git.exe'), env: { PATH } };
  }
  return {
    program: join(folder, 'bin', 'git'),
    env: {
      GIT_EXEC_PATH: join(folder, 'libexec', 'git-core'),
      GIT_TEMPLATE_DIR: join(folder, 'share', 'git-core', 'templates'),
    },
  };
}
