// The Finder gives an app only the system's own folders as its PATH. Without the shell's, no MCP server, skill
// or command would find what Homebrew, npm or uv installed.
import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';

const PATIENCE_MS = 5000;

/** Undefined if the shell fails, or its start-up files wait for something. */
export function pathOfShell(shell: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    // An interactive shell ignores SIGTERM, and its start-up files may print anything first.
    const options = { timeout: PATIENCE_MS, killSignal: 'SIGKILL' } as const;
    execFile(shell, ['-i', '-l', '-c', 'echo; /usr/bin/env'], options, (_, output) =>
      resolve([...output.matchAll(/^PATH=(.+)$/gm)].at(-1)?.[1]),
    ).stdin?.end();
  });
}

async function adopt(): Promise<void> {
  // Started from a terminal, it has that PATH already.
  if (process.platform !== 'darwin' || process.env.TERM) return;
  const path = await pathOfShell(userInfo().shell ?? '/bin/zsh');
  if (path) process.env.PATH = path;
}

let adopted: Promise<void> | undefined;

export const adoptShellPath = () => (adopted ??= adopt());
