import { execFile, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';

/** Ends a process with all that it started. Except on Windows, it must have been started `detached`. */
export function endTree(
  { pid, exitCode }: Pick<ChildProcess, 'pid' | 'exitCode'>,
  signal: NodeJS.Signals,
): void {
  if (!pid) return;
  if (process.platform === 'win32') {
    const taskkill = join(process.env.SystemRoot ?? '', 'System32', 'taskkill.exe');
    if (exitCode === null)
      execFile(taskkill, ['/pid', String(pid), '/T', '/F'], { windowsHide: true }, () => undefined);
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // All of them have ended already.
  }
}
