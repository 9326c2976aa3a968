// Tests of what only some systems have.
import { test } from 'vitest';

/** Windows has no sandbox and no POSIX shell. */
export const withSandbox = test.skipIf(process.platform === 'win32');
/** Only Linux has systemd, and gives a command a stand-in for the workspace. */
export const onLinux = test.runIf(process.platform === 'linux');
