// Packs an agent into one .tar.gz with no secret in it. As in the backup, what is checked is what is stored.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { create, WriteEntry } from 'tar';
import type { SkippedFile } from '../../contract/backup.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { Exported } from '../../contract/moving.ts';
import { localTime } from '../../platform/clock.ts';
import { errorCode, explained, statIfPresent, TEMPORARY_PREFIX } from '../../platform/files.ts';
import { pace } from '../../platform/pace.ts';
import { isInside, realPath, relativeWithSlashes } from '../../platform/paths.ts';
import type { Database } from '../../platform/sqlite.ts';
import { mayHoldKeys } from '../../workspace/key-files.ts';
import { walk } from '../../workspace/walk.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { gitChunksIn } from '../git.ts';
import { createDetector, secretsInName, shownName, type Detector } from '../leaks/detector.ts';
import { findLeaksInCommits } from '../leaks/history.ts';
import { spellings } from '../leaks/purge.ts';
import { redactedBytes } from '../leaks/redact.ts';
import { describeSecrets } from '../pending.ts';
import { LINK_MODE, readEntry, type Entry } from '../read-entry.ts';
import { hasRepository, withRepository } from '../repository.ts';
import { isNotOurs, NOT_UTF8, unreadableFolders } from '../unreachable.ts';
import { exportConversations } from './conversations.ts';
import { FORMAT_VERSION, members, sizeLimit } from './format.ts';
import { exportSettings } from './settings.ts';
import { waitingVersions } from './waiting.ts';

const MAX_EXPORTED_BYTES = 200 * 1024 * 1024;

export const exportName = ({ agent }: Workspace) =>
  `apus-${agent.id}-${localTime(new Date(), agent.settings.userTimezone).date}.tar.gz`;

const fileEntry = (path: string, parts: Buffer[], mode = 0o644) =>
  new WriteEntry(
    { path, mode, mtime: new Date(), size: parts.reduce((sum, { length }) => sum + length, 0) },
    parts,
  );

async function entryOf(
  workspace: Workspace,
  path: string,
  detector: Detector,
  leftOut: SkippedFile[],
  seen: Set<string>,
  given?: Entry,
) {
  const note = (reason: string) => void leftOut.push({ path: shownName(path), reason });
  if (mayHoldKeys(path)) return note('Files of keys are never exported.');
  if (secretsInName(path).some(detector.isSecret)) return note('Its name holds a secret.');
  const file = join(workspace.root, path);
  const entry = given ?? (await readEntry(file, MAX_EXPORTED_BYTES));
  if (!entry) return path.includes('\uFFFD') ? note(NOT_UTF8) : undefined;
  if ('reason' in entry) return note(entry.reason);
  const name = `${members.workspace}/${path}`;
  if (entry.mode === LINK_MODE) {
    const target = realPath(file);
    if (target === file || !isInside(workspace.root, target))
      return note('It is a link to something outside the workspace.');
    const written = entry.bytes.toString();
    const linkpath = isAbsolute(written) ? relativeWithSlashes(dirname(file), target) : written;
    return new WriteEntry({ path: name, type: 'SymbolicLink', linkpath, mode: 0o777, mtime: new Date() });
  }
  const found = await detector.secretsIn(entry.bytes);
  for (const { secret } of found) seen.add(secret);
  const bytes = found.length > 0 ? redactedBytes(entry.bytes, found) : entry.bytes;
  if (!bytes) return note(`${describeSecrets(found)} It is not plain text, so all of it is left out.`);
  if (found.length > 0) note(`${describeSecrets(found)} The rest of the file is exported.`);
  return fileEntry(name, [bytes], parseInt(entry.mode, 8) & 0o777);
}

async function cleanHistory(workspace: Workspace, detector: Detector): Promise<Buffer[] | undefined> {
  if (!hasRepository(workspace)) return undefined;
  return withRepository(workspace, async (repository) => {
    if (!repository.head) return undefined;
    const holder = (await findLeaksInCommits(repository, ['HEAD'], detector))[0]?.path;
    if (holder) throw new ApusError('forbidden', `An earlier backup holds a secret, in ${holder}.`);
    return gitChunksIn(workspace.root)(['bundle', 'create', '--quiet', '-', 'HEAD']);
  });
}

export interface ExportOptions {
  conversations?: Database;
  config?: boolean;
  replace?: boolean;
  /** The keys in the keychain, which count whatever their shape. */
  keys: string[];
}

export async function exportAgent(
  workspace: Workspace,
  wanted: string,
  options: ExportOptions,
): Promise<Exported> {
  const file = statIfPresent(wanted)?.isDirectory() ? join(wanted, exportName(workspace)) : wanted;
  if (isInside(workspace.root, realPath(file)))
    throw new ApusError(
      'invalid_input',
      'An export cannot go into the workspace itself. Choose another folder.',
    );
  if (statIfPresent(file) && !(options.replace && statIfPresent(file)?.isFile()))
    throw new ApusError('conflict', `${file} exists already. Choose another name.`);
  const detector = createDetector(workspace, options.keys);
  const leftOut = await unreadableFolders(workspace);
  const result: Exported = { file, files: 0, history: false, conversations: 0, settings: [], leftOut };

  async function* contents(): AsyncGenerator<WriteEntry> {
    yield fileEntry(members.manifest, [Buffer.from(JSON.stringify({ version: FORMAT_VERSION }))]);
    const seen = new Set<string>();
    const count = sizeLimit('The workspace');
    const files: { path: string; given?: Entry }[] = (await walk(workspace)).map((path) => ({ path }));
    for (const { path, given } of files.concat(await waitingVersions(workspace, leftOut))) {
      await pace();
      const entry = isNotOurs(workspace, path)
        ? undefined
        : await entryOf(workspace, path, detector, leftOut, seen, given);
      if (!entry) continue;
      count(entry.size ?? 0);
      result.files++;
      yield entry;
    }
    const bundle = await cleanHistory(workspace, detector).catch(
      (error: unknown) => void leftOut.push({ path: 'The history', reason: toFailure(error).message }),
    );
    if (bundle) yield fileEntry(members.history, bundle);
    result.history = !!bundle;
    if (options.conversations) {
      // The agent may have repeated a password from a file without the name that gave it away there.
      const wider = createDetector(workspace, [...options.keys, ...[...seen].flatMap(spellings)]);
      const { lines, count, secrets } = await exportConversations(options.conversations, wider);
      result.conversations = count;
      if (secrets > 0)
        leftOut.push({
          path: 'Conversations',
          reason: `Secrets taken out: ${secrets}. The rest is exported.`,
        });
      yield fileEntry(members.conversations, lines);
    }
    if (options.config) {
      const { text, names } = await exportSettings(workspace, detector, leftOut);
      result.settings = names;
      yield fileEntry(members.config, [Buffer.from(text)]);
    }
  }

  const temporary = join(dirname(file), TEMPORARY_PREFIX + randomBytes(6).toString('hex'));
  try {
    if (!statIfPresent(dirname(file))) fs.mkdirSync(dirname(file));
    const archive = create({ gzip: true, strict: true }, [contents()]);
    await writeFile(temporary, archive, { flag: 'wx', mode: 0o600, flush: true });
    fs.renameSync(temporary, file);
    return result;
  } catch (error) {
    if (statIfPresent(temporary)) fs.rmSync(temporary);
    if (errorCode(error) === 'ENOENT')
      throw new ApusError('not_found', `There is no folder ${dirname(file)}. Choose another.`);
    return explained('save', file, () => {
      throw error;
    });
  }
}
