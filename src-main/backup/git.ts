// The one git runner. It never prompts, hangs or runs a hook, and turns each failure into a sentence.
import { spawn, type ChildProcess } from 'node:child_process';
import { dirname } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { endTree } from '../platform/process-tree.ts';
import { gitProgram } from './git-program.ts';

const TIME_LIMIT_MS = 120_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

const inherited =
  /^(PATH|HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|APPDATA|PROGRAMDATA|TE?MP|TMPDIR|XDG_CONFIG_HOME)$/i;

const settings = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  // The backup holds each file's own bytes, on every OS, whatever the owner's git is set to do.
  'core.autocrlf=false',
  'core.safecrlf=false',
  // Git for Windows otherwise stops at 260 characters.
  'core.longpaths=true',
  // By default git flushes neither, and after a power cut an empty one stops every backup.
  'core.fsync=objects,reference',
];

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string | undefined>;
  /** For a git that talks to a remote: it gets no terminal to ask on, and is stopped with all that it started. */
  remote?: { timeLimitMs: number; signal?: AbortSignal; explain(said: string): ApusError };
  /** Exit code 1 is an answer, not a failure. */
  mayAnswerNo?: boolean;
}

export type Git = (args: string[], options?: GitOptions) => Promise<string>;
export type GitBytes = (args: string[], options?: GitOptions) => Promise<Buffer>;

// The commit is the app's work, whoever made the changes; and it needs no git identity to be set.
export const apusIdentity = {
  GIT_AUTHOR_NAME: 'Apus',
  GIT_AUTHOR_EMAIL: 'apus@localhost',
  GIT_COMMITTER_NAME: 'Apus',
  GIT_COMMITTER_EMAIL: 'apus@localhost',
};

const howToInstall: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Run "xcode-select --install" in Terminal',
  win32: 'Get it from git-scm.com',
};

function failure(said: string, timedOut: boolean): ApusError {
  const sentence = (text: string) => new ApusError('git_failed', text);
  if (/spawn \S*git ENOENT|xcode-select|xcrun/.test(said)) {
    const how = howToInstall[process.platform] ?? 'Install the package "git"';
    return sentence(
      `Backups need a free program called git, which is not installed. ${how}. Until then, history and undo still work.`,
    );
  }
  if (/No space left|Out of diskspace|quota exceeded/i.test(said))
    return sentence('The backup failed: the disk is full.');
  if (/Read-only file system/.test(said)) return sentence('The backup failed: the disk is read-only.');
  if (/Permission denied/.test(said))
    return sentence('The backup failed: the workspace is read-only, or belongs to another user.');
  if (/dubious ownership/.test(said))
    return sentence('The backup cannot run: the workspace belongs to another user.');
  if (/[/\\]index: index file|index file corrupt/.test(said)) {
    return sentence(
      'The backup cannot run: the file .git/index in the workspace is damaged. Delete it and run "git reset" there; no work is lost.',
    );
  }
  if (timedOut) return sentence('The backup was stopped, because it took too long.');
  return sentence(`The backup failed. Git said: ${gistOf(said)}`);
}

export const gistOf = (said: string) =>
  /^(?:fatal|error): (.*)/m.exec(said)?.[1] ?? said.trim().split('\n')[0];

export const variablesMatching = (names: RegExp) =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => names.test(name)));

function stop(child: ChildProcess, isDetached: boolean): void {
  // On Windows git.exe only starts the real one, which would go on.
  if (isDetached || process.platform === 'win32') endTree(child, 'SIGTERM');
  else child.kill();
  child.stdout?.destroy();
  child.stderr?.destroy();
}

/** For output that may be too long to join in one go. */
export function gitChunksIn(folder: string) {
  return (args: string[], { input, env, mayAnswerNo, remote }: GitOptions = {}) =>
    new Promise<Buffer[]>((resolve, reject) => {
      remote?.signal?.throwIfAborted();
      const detached = remote !== undefined && process.platform !== 'win32';
      const git = gitProgram();
      const child = spawn(git.program, [...settings.flatMap((setting) => ['-c', setting]), ...args], {
        cwd: folder,
        detached,
        windowsHide: true,
        env: {
          ...variablesMatching(inherited),
          ...git.env,
          LC_ALL: 'C',
          GIT_TERMINAL_PROMPT: '0',
          GIT_LITERAL_PATHSPECS: '1',
          // Git's settings, and git 3, choose others for a new repository, which an older git or a host may not read.
          GIT_DEFAULT_HASH: 'sha1',
          GIT_DEFAULT_REF_FORMAT: 'files',
          // A repository that merely encloses the workspace is someone else's.
          GIT_CEILING_DIRECTORIES: dirname(folder),
          ...env,
        },
      });
      const output: Buffer[] = [];
      let outputBytes = 0;
      let said = '';
      const giveUp = (error: ApusError) => {
        stop(child, detached);
        reject(error);
      };
      const timeOut = () => giveUp(remote?.explain('timed out') ?? failure('', true));
      const timer = setTimeout(timeOut, remote?.timeLimitMs ?? TIME_LIMIT_MS);
      remote?.signal?.addEventListener('abort', timeOut);
      child.stdout.on('data', (chunk: Buffer) => {
        output.push(chunk);
        if ((outputBytes += chunk.length) > MAX_OUTPUT_BYTES)
          giveUp(failure('more than Apus can hold', false));
      });
      child.stderr.setEncoding('utf8').on('data', (chunk: string) => (said = (said + chunk).slice(-65_536)));
      child.on('error', (error) => reject(failure(error.message, false)));
      child.on('close', (code) => {
        clearTimeout(timer);
        remote?.signal?.removeEventListener('abort', timeOut);
        if (code === 0 || (code === 1 && mayAnswerNo)) resolve(output);
        else reject(remote?.explain(said) ?? failure(said || `git ${args[0]} failed`, false));
      });
      // A git that ends without reading its input says why by itself.
      child.stdin.on('error', () => undefined).end(input);
    });
}

export function gitBytesIn(folder: string): GitBytes {
  const git = gitChunksIn(folder);
  return async (args, options) => Buffer.concat(await git(args, options));
}

export function gitIn(folder: string): Git {
  const git = gitBytesIn(folder);
  return async (args, options) => (await git(args, options)).toString();
}

/** Splits the output of a command that was given `-z`. */
export const records = (output: string) => output.split('\0').slice(0, -1);
export const asRecords = (lines: string[]) => lines.map((line) => `${line}\0`).join('');
