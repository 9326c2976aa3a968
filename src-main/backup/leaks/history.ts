// Checks commits, whoever made them, before they leave this computer.
import type { CommitLeak } from '../../contract/leaks.ts';
import { inBatches, pace } from '../../platform/pace.ts';
import { sha256 } from '../../platform/text.ts';
import { isKeyFile } from '../../workspace/key-files.ts';
import { records } from '../git.ts';
import { asLines, linesOf, readObjects } from '../objects.ts';
import type { Repository } from '../repository.ts';
import { createDetector, secretsInName, shownName, type Detector, type Found } from './detector.ts';

const MESSAGE_PATH = '(commit message)';
const COMMITS_AT_ONCE = 1000;
const LOOKED_UP_AT_ONCE = 200;

interface Place {
  commit: string;
  path: string;
}

/** Each commit itself, and each file that differs from all its parents: every other is found in a parent. */
async function placesByObject({ git }: Repository, commits: string[]): Promise<Map<string, Place[]>> {
  const places = new Map(commits.map((commit) => [commit, [{ commit, path: MESSAGE_PATH }]]));
  const options = '--stdin -r -c --root --raw -z --no-renames --no-abbrev'.split(' ');
  const fields = records(
    await git(['--no-replace-objects', 'diff-tree', ...options], { input: asLines(commits) }),
  );
  let commit = '';
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (!field.startsWith(':')) {
      commit = field;
      continue;
    }
    const path = fields[++at] ?? '';
    // The modes of the parents and of the result, their objects in the same order, and a status.
    const words = field.split(' ');
    const [mode = '', id = ''] = [words[(words.length - 3) / 2], words.at(-2)];
    if (mode === '000000' || mode === '160000') continue;
    if (!places.get(id)?.push({ commit, path })) places.set(id, [{ commit, path }]);
    await pace();
  }
  return places;
}

const wholeFile = (id: string, kind: string): Found => ({
  secret: id,
  fingerprint: sha256(id),
  kind,
  line: 1,
});

async function foundIn(detector: Detector, id: string, bytes: Buffer | undefined, isCommit: boolean) {
  if (!bytes) return [wholeFile(id, 'file too large to check')];
  return detector.everythingIn(isCommit ? bytes.subarray(bytes.indexOf('\n\n') + 2) : bytes);
}

/** `revisions` are as for `git rev-list`. Newest first. */
export async function findLeaksInCommits(
  repository: Repository,
  revisions: string[],
  detector = createDetector(repository.workspace),
): Promise<CommitLeak[]> {
  const { database, id: workspaceId } = repository.workspace;
  const all = linesOf(
    await repository.git(['--no-replace-objects', 'rev-list', '--date-order', ...revisions, '--']),
  );
  const leaks: CommitLeak[] = [];
  for await (const commits of inBatches(all, COMMITS_AT_ONCE)) {
    const clean = new Set<string>();
    for await (const some of inBatches(commits, LOOKED_UP_AT_ONCE)) {
      const unchecked = database.all<{ value: string }>(
        `SELECT value FROM json_each(?) WHERE NOT EXISTS
           (SELECT 1 FROM clean_commits WHERE workspace_id = ? AND commit_id = value AND stamp = ?)`,
        ...[JSON.stringify(some), workspaceId, detector.stamp],
      );
      for (const { value } of unchecked) clean.add(value);
    }
    if (clean.size === 0) continue;
    const places = await placesByObject(repository, [...clean]);
    for await (const [id, bytes] of readObjects(repository, [...places.keys()])) {
      const here = places.get(id) ?? [];
      const inContent: Found[] = await foundIn(detector, id, bytes, here[0]?.commit === id);
      for (const { commit, path } of here) {
        const isByNameOnly = inContent.length === 0 && isKeyFile(path);
        const inFile = isByNameOnly ? [wholeFile(id, 'file of keys')] : inContent;
        for (const found of [...secretsInName(path), ...inFile]) {
          clean.delete(commit);
          const { line, kind, fingerprint } = found;
          if (detector.isSecret(found))
            leaks.push({ commit, path: shownName(path), line, kind, fingerprint });
        }
      }
    }
    database.transaction(() => {
      for (const commit of clean)
        database.run(
          'INSERT OR REPLACE INTO clean_commits VALUES (?, ?, ?)',
          workspaceId,
          commit,
          detector.stamp,
        );
    });
  }
  const order = new Map(leaks.length > 0 ? all.map((commit, at) => [commit, at]) : []);
  return leaks.sort((one, other) => (order.get(one.commit) ?? 0) - (order.get(other.commit) ?? 0));
}
