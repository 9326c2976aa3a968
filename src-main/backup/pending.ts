// What the next backup will take, and what it must leave. One bad file never stops the rest.
import { join } from 'node:path';
import { TEMPORARY_PREFIX } from '../platform/files.ts';
import { pace } from '../platform/pace.ts';
import { isMemory, isStanding } from '../workspace/file-map.ts';
import { isKeyFile } from '../workspace/key-files.ts';
import { isHeld } from '../workspace/running-commands.ts';
import { disarmFilters, meantToBeEncrypted } from './filters.ts';
import { records } from './git.ts';
import { createDetector, secretsInName, shownName, type Found } from './leaks/detector.ts';
import { blobId } from './objects.ts';
import { stagedByOwner } from './owner-index.ts';
import { LINK_MODE, readEntry } from './read-entry.ts';
import type { Repository } from './repository.ts';
import { findUnreachable, isNotOurs, NOT_UTF8 } from './unreachable.ts';

// Git hosts warn about files from this size, and refuse those of twice as much.
const MAX_BACKED_UP_BYTES = 50 * 1024 * 1024;

/** A path as an index holds it. Mode 0 removes it. */
export interface IndexEntry {
  path: string;
  mode: string;
  id: string;
}

export interface HeldFile {
  path: string;
  found: Found[];
}

const STATUS =
  'status --porcelain=v2 -z --untracked-files=all --ignored=matching --no-renames --ignore-submodules=all'.split(
    ' ',
  );

/** "? path" is new; "1 XY sub headMode indexMode diskMode headId indexId path" has changed. */
function parseStatus(record: string) {
  const words = record.split(' ');
  if (words[0] === '?') return { path: record.slice(2) };
  return { path: words.slice(8).join(' '), oldMode: words[4], diskMode: words[5], oldId: words[7] };
}

// Git takes these for its own folder on some system, and will not store them.
const isRefusedByGit = (path: string) => /(^|[/\\])(\.git|git~1)[. ]*([/\\:]|$)/i.test(path);

const IGNORED =
  "A rule in .gitignore, or in git's own settings, leaves it out. Rename it or change that rule.";

/** Other ignored files go unlisted, but a rule such as `secrets*` or a global `AGENTS.md` can catch these unmeant. */
const isPartOfTheAgent = (path: string) =>
  /^(memory|(\.agents\/)?skills(\/[^/]+)?)\/$/i.test(path) ||
  (/\.md$/i.test(path) && (isStanding(path) || isMemory(path)));

export function describeSecrets([first, ...others]: Found[]): string {
  const where = first?.line ? `Line ${first.line}` : 'Its name';
  return `${where} holds a secret (${first?.kind})${others.length > 0 ? `, and there are ${others.length} more` : ''}.`;
}

/** A failure waits for the others, so that no git still works in the repository when its lock is let go. */
async function together<Work extends readonly unknown[] | []>(work: Work) {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** `store` is given the bytes of each pending file, once they are known to hold no secret. */
export async function findPending(repository: Repository, store?: (bytes: Buffer) => Promise<void>) {
  await disarmFilters(repository);
  const { workspace, git, inOwnIndex, head } = repository;
  const listChanged = async () => {
    await inOwnIndex(head ? ['read-tree', '--reset', head] : ['read-tree', '--empty']);
    return together([inOwnIndex(STATUS), findUnreachable(repository)]);
  };
  const [[status, skipped], staged] = await together([listChanged(), stagedByOwner(repository)]);
  const format = head
    ? head.length === 64
      ? 'sha256'
      : 'sha1'
    : (await git(['rev-parse', '--show-object-format'])).trim();
  const changes = records(status).filter((record) => !/^[#!]/.test(record));
  for (const record of records(status)) {
    if (record.startsWith('! ') && isPartOfTheAgent(record.slice(2)))
      skipped.push({ path: shownName(record.slice(2)), reason: IGNORED });
  }
  const encrypted = await meantToBeEncrypted(repository, () => changes.map((each) => parseStatus(each).path));
  const detector = createDetector(workspace);
  const pending: IndexEntry[] = [];
  const held: HeldFile[] = [];

  async function examine({ path, oldMode, diskMode, oldId }: ReturnType<typeof parseStatus>) {
    const skip = (reason: string) => void skipped.push({ path, reason });
    // What a running command does to it may yet be taken back for review.
    if (isHeld(workspace, path)) return;
    if (staged.has(path)) return skip('You have staged it in git, so it is yours to commit.');
    if (encrypted.has(path)) return skip('Your git encrypts it, so it is yours to commit.');
    if (isRefusedByGit(path)) return skip('Git cannot store a file of that name. Rename it.');
    const entry =
      diskMode === '000000' ? undefined : await readEntry(join(workspace.root, path), MAX_BACKED_UP_BYTES);
    if (!entry && path.includes('\uFFFD')) return skip(NOT_UTF8);
    if (!entry) return void (oldId && pending.push({ path, mode: '0', id: oldId }));
    if (isKeyFile(path)) return skip('Files of keys are never backed up.');
    if ('reason' in entry) return skip(entry.reason);
    // Git knows whether this disk's modes mean anything.
    const mode = entry.mode !== LINK_MODE && diskMode?.startsWith('100') ? diskMode : entry.mode;
    const id = await blobId(format, entry.bytes);
    if (id === oldId && mode === oldMode) return;
    const inName = secretsInName(path).filter(detector.isSecret);
    const found = [...inName, ...(await detector.secretsIn(entry.bytes))];
    if (found.length > 0) {
      held.push({ path, found });
      const reason = `${describeSecrets(found)} Remove it under Backup, or with "apus backup secrets".`;
      return void skipped.push({ path: shownName(path), reason, line: found[0]?.line });
    }
    await store?.(entry.bytes);
    pending.push({ path, mode, id });
  }

  for (const record of changes) {
    await pace();
    const changed = parseStatus(record);
    const { path } = changed;
    const isTemporary = `/${path}`.includes(`/${TEMPORARY_PREFIX}`);
    if (!path.endsWith('/') && !isTemporary && !isNotOurs(workspace, path)) await examine(changed);
  }
  skipped.sort((one, other) => (one.path < other.path ? -1 : 1));
  return { pending, skipped, held, staged };
}
