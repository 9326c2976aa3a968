// To the ledger, `git pull` and a text editor look alike. Git's own records tell them apart.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gitBytesIn } from '../../backup/git.ts';
import type { JobDefinition } from '../../contract/jobs.ts';
import { ifPresent, stampOf, statIfPresent } from '../../platform/files.ts';
import { decodeText, sha256 } from '../../platform/text.ts';
import { readJobs } from './file.ts';

const MAX_MOVES = 20;

const reflogOf = (root: string) =>
  ifPresent(() => readFileSync(join(root, '.git/logs/HEAD'), 'utf8').trimEnd().split('\n')) ?? [];

function fetchStamp(root: string): string {
  const stats = statIfPresent(join(root, '.git/FETCH_HEAD'));
  return stats ? stampOf(stats) : '';
}

/** How far git has come. */
export const gitMark = (root: string) => `${sha256(reflogOf(root).at(-1) ?? '')} ${fetchStamp(root)}`;

/** Whether git has changed a job, from the version that was `known` at the mark to what it is `now`. */
export type BroughtByGit = (known: JobDefinition | undefined, now: JobDefinition) => boolean;

export async function broughtByGit(root: string, path: string, mark: string): Promise<BroughtByGit> {
  const [lastLine, fetched] = mark.split(' ');
  const reflog = reflogOf(root);
  const moves = reflog
    .slice(reflog.findLastIndex((line) => sha256(line) === lastLine) + 1)
    // A commit changes no file, and what Apus syncs is in the ledger.
    .filter((line) => !/\t(commit(?! \(merge)|apus)\b/.test(line));
  // When in doubt a job is paused.
  if (moves.length > MAX_MOVES || statIfPresent(join(root, '.git'))?.isFile()) return () => true;

  async function jobsAt(commit = '') {
    const bytes = await gitBytesIn(root)(['cat-file', 'blob', `${commit}:${path}`]).catch(() =>
      Buffer.alloc(0),
    );
    return new Map(readJobs(decodeText(bytes)).jobs.map(({ job }) => [job.id, job]));
  }
  const versions = await Promise.all(
    moves.map((line) => Promise.all([jobsAt(line.split(' ')[0]), jobsAt(line.split(' ')[1])])),
  );
  // A pull writes the files before it writes its record.
  const incoming = fetchStamp(root) === fetched ? undefined : await jobsAt('FETCH_HEAD');
  return (known, now) =>
    isDeepStrictEqual(incoming?.get(now.id), now) ||
    versions.some(([before, after]) =>
      [before.get(now.id), known].every((other) => !isDeepStrictEqual(other, after.get(now.id))),
    );
}
