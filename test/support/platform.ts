// Tests of what only some systems have.
import { test } from 'vitest';

/** Windows has no sandbox and no POSIX shell. */
export const withSandbox = test.skipIf(process.platform === 'win32');
/** Only Linux has systemd, and gives a command a stand-in for the workspace. */
export const onLinux = test.runIf(process.platform === 'linux');

/** On Windows the first `tar` on the PATH may be Git's, which takes the `C:` of a path for a host. */
export const TAR = process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\tar.exe` : 'tar';
