// To the ledger, `git pull` and a text editor look alike. Git's own records tell them apart.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gitBytesIn } from '../../backup/git.ts';
import type { JobDefinition } from '../../contract/jobs.ts';
import { ifPresent, stampOf, statIfPresent } from '../../platform/files.ts';
import { logFailure } from '../../platform/log.ts';
import { decodeText, sha256 } from '../../platform/text.ts';
import { readJobs } from './file.ts';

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
  // When in doubt a job is paused, as here, where git keeps its records elsewhere.
  if (statIfPresent(join(root, '.git'))?.isFile()) return () => true;
  // A pull writes the files after it has fetched, and before it writes its record.
  const timeOf = (name: string) => statIfPresent(join(root, name))?.mtimeNs ?? 0n;
  const mayBePulling = fetchStamp(root) !== fetched && timeOf(path) >= timeOf('.git/FETCH_HEAD');
  if (moves.length === 0 && !mayBePulling) return () => false;

  const git = gitBytesIn(root);
  async function jobsIn(blob = '') {
    const text = /^[\da-f]+$/.test(blob) ? decodeText(await git(['cat-file', 'blob', blob])) : '';
    return new Map(readJobs(text).jobs.map(({ job }) => [job.id, job]));
  }
  try {
    const commits = ['FETCH_HEAD', ...moves.flatMap((line) => line.split(' ', 2))];
    const input = commits.map((commit) => `${commit}:${path}\n`).join('');
    const [fetchedBlob, ...blobs] = String(
      await git(['cat-file', '--batch-check=%(objectname)'], { input }),
    ).split('\n');
    const incoming = mayBePulling ? await jobsIn(fetchedBlob) : undefined;
    const versions: Awaited<ReturnType<typeof jobsIn>>[][] = [];
    for (let at = 0; at < 2 * moves.length; at += 2)
      if (blobs[at] !== blobs[at + 1]) versions.push([await jobsIn(blobs[at]), await jobsIn(blobs[at + 1])]);
    return (known, now) =>
      isDeepStrictEqual(incoming?.get(now.id), now) ||
      versions.some(([before, after]) =>
        [before?.get(now.id), known].every((other) => !isDeepStrictEqual(other, after?.get(now.id))),
      );
  } catch (error) {
    logFailure('asking git about the jobs', error);
    return () => true;
  }
}
