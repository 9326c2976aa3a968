// Makes a workspace out of an archive: our export, a plain tar of the folder, or that folder itself.
import * as fs from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SkippedFile } from '../../contract/backup.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import { statIfPresent } from '../../platform/files.ts';
import { pace } from '../../platform/pace.ts';
import { isInside, relativeWithSlashes } from '../../platform/paths.ts';
import { foldName, isGitFolder, standardFiles } from '../../workspace/file-map.ts';
import { gitIn } from '../git.ts';
import { copyFolder } from './copy-folder.ts';
import { FORMAT_VERSION, members } from './format.ts';
import { makeLinks, unpack } from './unpack.ts';

const agentNames = new Set([...standardFiles.map(({ path }) => path), 'memory'].map(foldName));

export const showsAnAgent = (folder: string) =>
  fs.readdirSync(folder).some((name) => agentNames.has(foldName(name)));

export const noWorkspaceIn = (what: string) =>
  new ApusError(
    'invalid_input',
    `${what} holds no workspace: it has no AGENTS.md, SOUL.md or memory folder.`,
  );

/** The shallowest folder with an agent's files, however many folders tar put around it. */
function findWorkspace(top: string): string {
  for (let level = [top]; level.length > 0;) {
    const found = level.filter(showsAnAgent);
    if (found.length > 1) {
      const names = found.slice(0, 5).map((folder) => relativeWithSlashes(top, folder));
      throw new ApusError(
        'invalid_input',
        `That archive holds several workspaces (${names.join(', ')}). Pack one alone.`,
      );
    }
    if (found[0]) return found[0];
    level = level.flatMap((folder) =>
      fs
        .readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isDirectory() && !isGitFolder(entry.name))
        .map(({ name }) => join(folder, name)),
    );
  }
  throw noWorkspaceIn('That archive');
}

/** Only commits are taken from a packed .git. Its config, hooks and pointers elsewhere are never read by git. */
async function commitsOnly(gitFolder: string, bare: string): Promise<string> {
  fs.mkdirSync(bare);
  for (const name of ['HEAD', 'objects', 'refs', 'packed-refs', 'shallow'])
    if (statIfPresent(join(gitFolder, name))) fs.renameSync(join(gitFolder, name), join(bare, name));
  fs.mkdirSync(join(bare, 'refs'), { recursive: true });
  await rm(join(bare, 'objects', 'info'), { recursive: true, force: true });
  return bare;
}

async function takeHistory(root: string, from: string): Promise<void> {
  const git = gitIn(root);
  const branch = /^ref: refs\/heads\/(\w[\w./-]*)\s*$/.exec(
    statIfPresent(join(from, 'HEAD'))?.isFile() ? fs.readFileSync(join(from, 'HEAD'), 'utf8') : '',
  )?.[1];
  await git(['init', '--template=', `--initial-branch=${branch ?? 'main'}`]);
  await git([
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-recurse-submodules',
    '--update-shallow',
    '--',
    from,
    'HEAD',
  ]);
  await git(['update-ref', 'HEAD', 'FETCH_HEAD']);
  await git(['read-tree', 'HEAD']);
}

function checkVersion(manifest: string): void {
  const version = /"version":\s*(\d+)/.exec(fs.readFileSync(manifest, 'utf8'))?.[1];
  if (Number(version) > FORMAT_VERSION)
    throw new ApusError('invalid_input', 'That export was made by a newer Apus. Update Apus to restore it.');
}

/** `root` is the finished workspace, somewhere in `scratch`. */
export async function fromArchive(archive: string, scratch: string, leftOut: SkippedFile[]) {
  const top = join(scratch, 'unpacked');
  fs.mkdirSync(top);
  const links = await (statIfPresent(archive)?.isDirectory() ? copyFolder : unpack)(archive, top, leftOut);
  const isExport = statIfPresent(join(top, members.manifest))?.isFile();
  const member = (name: string) =>
    isExport && statIfPresent(join(top, name))?.isFile() ? join(top, name) : undefined;
  if (isExport) checkVersion(join(top, members.manifest));
  const ownFolder = join(top, members.workspace);
  const root = isExport && statIfPresent(ownFolder)?.isDirectory() ? ownFolder : findWorkspace(top);

  const packedGit = statIfPresent(join(root, '.git', 'objects'));
  const commits = packedGit
    ? await commitsOnly(join(root, '.git'), join(scratch, 'commits.git'))
    : member(members.history);
  for (const folders = [top]; folders.length > 0;) {
    const folder = folders.pop() as string;
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      await pace();
      const path = join(folder, entry.name);
      const note = (reason: string) => leftOut.push({ path: relativeWithSlashes(top, path), reason });
      if (!isInside(root, path) && !isInside(path, root)) {
        if (!isExport) note('It lies beside the workspace in the archive.');
      } else if (isGitFolder(entry.name)) {
        await rm(path, { recursive: true });
        if (folder !== root) note('The history of a repository inside the workspace is not restored.');
      } else if (entry.isDirectory()) folders.push(path);
    }
  }
  try {
    if (commits) await takeHistory(root, commits);
  } catch (error) {
    await rm(join(root, '.git'), { recursive: true, force: true });
    leftOut.push({
      path: 'The history',
      reason: toFailure(error).message.replace('The backup failed', 'It cannot be read'),
    });
  }
  makeLinks(root, links, leftOut);
  return { root, conversations: member(members.conversations), config: member(members.config) };
}
