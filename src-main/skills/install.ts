// Copying skills into the workspace, and removing them, through the ledger.
import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { atOnce } from '../contract/steps.ts';
import { explained } from '../platform/files.ts';
import { pace } from '../platform/pace.ts';
import { foldName } from '../workspace/file-map.ts';
import { changeFile } from '../workspace/ledger.ts';
import { locate, resolveName } from '../workspace/locate.ts';
import { MAX_KEPT_BYTES } from '../workspace/snapshot.ts';
import { deleteFile } from '../workspace/text-files.ts';
import { isClutter, walk } from '../workspace/walk.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findSkillFiles } from './discover.ts';
import { readSkill } from './read-skill.ts';

const MAX_FILES = 5000;
const MAX_TOTAL_BYTES = 100 * 1024 * 1024;

const refuse = (why: string) => new ApusError('invalid_input', `Nothing was added: ${why}`);

/** A link is not copied: it could bring in any file of this computer. */
function* filesBelow(folder: string, prefix = ''): Generator<string> {
  for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
    if (isClutter(entry.name)) continue;
    if (entry.isDirectory()) yield* filesBelow(folder, `${prefix}${entry.name}/`);
    else if (entry.isFile()) yield prefix + entry.name;
  }
}

function skillsIn(source: string, only: string | undefined) {
  const all = atOnce(findSkillFiles(source)).filter(({ isLinked }) => !isLinked);
  // A folder that is itself a skill owns all that lies in it.
  const found = all[0] && !all[0].relative.includes('/') ? [all[0]] : all;
  const skills = found.map(({ file, relative }) => ({ file, relative, ...readSkill(file).header }));
  const wanted = only ? skills.filter(({ name }) => foldName(name) === foldName(only)).slice(0, 1) : skills;
  if (skills.length === 0) throw refuse('there is no SKILL.md in it.');
  if (wanted.length === 0)
    throw refuse(`it has no skill "${only}". It has: ${skills.map(({ name }) => name).join(', ')}.`);
  return wanted.map((skill) => {
    if ('problem' in skill) throw refuse(`line ${skill.line} of ${skill.relative}: ${skill.problem}.`);
    return skill;
  });
}

/** Checks everything before it writes anything, and replaces nothing. Gives the paths of the new SKILL.md files. */
export async function installSkills(workspace: Workspace, source: string, only?: string): Promise<string[]> {
  const copies: { from: string; to: string; isProgram: boolean }[] = [];
  const added = new Map<string, string>();
  let totalBytes = 0;
  for (const { name, file } of skillsIn(source, only)) {
    const { path: target } = resolveName(
      workspace,
      `skills/${foldName(name).replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-')}`,
    );
    if (added.has(target)) throw refuse(`two of its skills are called "${name}". Add them one at a time.`);
    if ((await walk(workspace, target)).length > 0)
      throw refuse(`${target} is already there. Remove it first.`);
    added.set(target, `${target}/${basename(file)}`);
    for (const path of filesBelow(dirname(file))) {
      const from = join(dirname(file), path);
      const { size, mode } = statSync(from);
      if (size > MAX_KEPT_BYTES) throw refuse(`${path} is larger than 8 MiB.`);
      copies.push({ from, to: locate(workspace, `${target}/${path}`).path, isProgram: (mode & 0o100) !== 0 });
      if (copies.length > MAX_FILES || (totalBytes += size) > MAX_TOTAL_BYTES) {
        throw refuse(`it has more than ${MAX_FILES} files or 100 MiB. Add one skill at a time.`);
      }
    }
  }
  // Each SKILL.md goes last, so that no turn sees a skill whose files are still arriving.
  const headers = new Set(added.values());
  copies.sort((a, b) => Number(headers.has(a.to)) - Number(headers.has(b.to)));
  for (const { from, to, isProgram } of copies) {
    const location = locate(workspace, to);
    const bytes = explained('read', from, () => readFileSync(from));
    changeFile(workspace, location, { author: 'you' }, (current) => current?.bytes ?? bytes);
    if (isProgram) chmodSync(location.real, 0o755);
    await pace();
  }
  return [...headers];
}

export async function removeSkill(workspace: Workspace, skillPath: string): Promise<string[]> {
  const folder = posix.dirname(skillPath);
  const paths = /^(\.agents\/)?skills$/i.test(folder) ? [skillPath] : await walk(workspace, folder);
  const stubborn = paths.find((path) => {
    const stats = lstatSync(join(workspace.root, path));
    return stats.isSymbolicLink() || stats.size > MAX_KEPT_BYTES;
  });
  if (stubborn) {
    throw new ApusError(
      'invalid_input',
      `Nothing was removed: ${stubborn} is a link, or too large to undo. Delete it by hand first.`,
    );
  }
  for (const path of paths) deleteFile(workspace, path, { author: 'you' });
  const { real } = resolveName(workspace, folder);
  const isEmpty = readdirSync(real, { recursive: true, withFileTypes: true }).every((entry) =>
    entry.isDirectory(),
  );
  if (isEmpty) rmSync(real, { recursive: true });
  return paths;
}
