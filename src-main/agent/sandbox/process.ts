// Runs a program with bounded time and output, and leaves none of its processes behind.
import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { endTree } from '../../platform/process-tree.ts';

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const KEPT_BYTES_AT_EACH_END = 128 * 1024;
const LAST_OUTPUT_MS = 1000;

export interface Launch {
  program: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  /** Descriptors from 3 up. The first is closed when the program is to end. */
  channels?: ('pipe' | 'ipc')[];
  /** Closing that channel ends the processes, so they are given the time for it. */
  isWatched?: boolean;
  onStart?: (child: ChildProcess) => void;
}

export interface Limits {
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Outcome {
  /** Both streams. Of a long output, the start and the end. */
  output: Buffer;
  /** The exit code, or the signal that ended it. */
  exit: number | string;
  cutOff?: 'time' | 'output' | 'stopped';
}

// Waits beside the command until descriptor 3 closes, which it also does when Apus is killed. Then it
// kills the descendants that have left the process group, and the group.
const WATCHDOG = `(
  trap '' HUP INT TERM
  read -r _ <&3
  kill -9 $(ps -A -o pid= -o ppid= -o pgid= | awk -v top=$$ '{ parent[$1] = $2; group[$1] = $3 }
    END { for (pid in parent) if (group[pid] != top)
      for (up = parent[pid]; up > 1 && up in parent; up = parent[up]) if (group[up] == top) { print pid; break } }')
  kill -9 0
) 2>/dev/null &
exec "$@" 3<&-`;

/** For a program that has no process namespace to end with it. */
export function watched({ program, args, ...rest }: Launch): Launch {
  const watchedArgs = ['-c', WATCHDOG, 'sh', program, ...args];
  return { ...rest, program: '/bin/sh', args: watchedArgs, channels: ['pipe'], isWatched: true };
}

export async function runProcess(launch: Launch, { timeoutMs, signal }: Limits): Promise<Outcome> {
  if (signal?.aborted) return { output: Buffer.alloc(0), exit: 'SIGKILL', cutOff: 'stopped' };
  const { program, args, env, cwd, channels = [] } = launch;
  const isWindows = process.platform === 'win32';
  const stdio: StdioOptions = ['ignore', 'pipe', 'pipe', ...channels];
  // Detached, it has a process group to be killed by, and no terminal to read from or type into.
  const options = { env, cwd, stdio, detached: !isWindows, windowsHide: true };
  const child = spawn(program, args, { ...options, windowsVerbatimArguments: isWindows });
  await once(child, 'spawn');
  const ending = Promise.withResolvers<Outcome['cutOff']>();
  const head: Buffer[] = [];
  let tail = Buffer.alloc(0);
  let bytes = 0;
  const drained = [child.stdout, child.stderr].map((stream) => {
    stream?.on('data', (chunk: Buffer) => {
      if (bytes < KEPT_BYTES_AT_EACH_END) head.push(chunk);
      else tail = Buffer.concat([tail, chunk]).subarray(-KEPT_BYTES_AT_EACH_END);
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) ending.resolve('output');
    });
    return new Promise((resolve) => stream?.once('close', resolve));
  });
  for (const stream of child.stdio) stream?.on('error', () => undefined);
  child.once('exit', () => ending.resolve(undefined));
  const stop = () => ending.resolve('stopped');
  const timer = setTimeout(() => ending.resolve('time'), timeoutMs);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  launch.onStart?.(child);

  const cutOff = await ending.promise;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  child.stdio[3]?.destroy();
  if (!launch.isWatched) endTree(child, 'SIGKILL');
  const isDrained = await Promise.race([Promise.all(drained), sleep(LAST_OUTPUT_MS, false, { ref: false })]);
  if (!isDrained) endTree(child, 'SIGKILL');
  for (const stream of child.stdio) stream?.destroy();
  return {
    output: Buffer.concat([...head, tail]),
    exit: child.exitCode ?? child.signalCode ?? 'SIGKILL',
    cutOff,
  };
}
