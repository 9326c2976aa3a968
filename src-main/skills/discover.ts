// Where skills lie. A skill is a folder with a SKILL.md, up to six levels below one of the roots.
import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { resolveConfigPath } from '../config/agents.ts';
import type { SkillSource } from '../contract/skills.ts';
import type { Steps } from '../contract/steps.ts';
import { settledStamp, statIfPresent } from '../platform/files.ts';
import { packagePath, realPath, resolveUserPath } from '../platform/paths.ts';
import { recent } from '../platform/recent.ts';
import { listingOf } from '../workspace/listing.ts';
import { resolveName } from '../workspace/locate.ts';
import { isClutter } from '../workspace/walk.ts';
import type { Workspace } from '../workspace/workspace.ts';

const MAX_DEPTH = 6;
// A root that is set to a whole home folder must not stall every turn.
const MAX_FOLDERS = 20_000;

export interface SkillRoot {
  source: SkillSource;
  folder: string;
  /** For a root in the workspace: its path there. */
  inWorkspace?: string;
}

/** The first wins a clash of names. */
export function skillRoots(workspace: Workspace): SkillRoot[] {
  const { root, paths, config } = workspace;
  const inside = (source: SkillSource, name: string) => {
    const { path } = resolveName(workspace, name);
    return { source, folder: join(root, path), inWorkspace: path };
  };
  return [
    inside('workspace', 'skills'),
    inside('workspace-agents', '.agents/skills'),
    { source: 'personal', folder: resolveUserPath('~/.agents/skills') },
    { source: 'shared', folder: join(paths.root, 'skills') },
    { source: 'bundled', folder: packagePath('resources', 'skills') },
    ...config.skills.load.extraDirs.map((folder) => ({
      source: 'extra' as const,
      folder: resolveConfigPath(paths, folder),
    })),
  ];
}

export interface SkillFile {
  /** As it is reached from the root, links and all. */
  file: string;
  /** From the root, with forward slashes. */
  relative: string;
  /** The way to it passes through a link. */
  isLinked: boolean;
  /** The folder could not be looked into, so it may or may not hold a skill. */
  isUnreadable?: boolean;
  /** Absent if the file is too fresh to have one, or cannot be reached. */
  stamp?: string;
}

export function stampAt(file: string): string | undefined {
  try {
    const stats = statIfPresent(file);
    return stats && settledStamp(stats);
  } catch {
    return undefined;
  }
}

/** For each root, its skills by their folders. While a skill's file is unchanged, its folder needs no look. */
const lastFound = recent<Map<string, SkillFile>>(100);

export function* findSkillFiles(root: string): Steps<SkillFile[]> {
  const [before, plain] = [lastFound.get(root), new Map<string, SkillFile>()];
  const found: SkillFile[] = [];
  const followed = new Set<string>();
  const isNew = (target: string) => !followed.has(target) && followed.add(target);
  let folders = 0;

  function* visit(folder: string, prefix: string, depth: number, isLinked: boolean): Steps {
    yield;
    const unreadable = {
      file: `${folder}${sep}SKILL.md`,
      relative: `${prefix}SKILL.md`,
      isLinked,
      isUnreadable: true,
    };
    let listing;
    try {
      listing = listingOf(folder);
    } catch {
      return void found.push(unreadable);
    }
    if (!listing && isLinked && !existsSync(folder)) found.push(unreadable);
    const skill = listing?.find('SKILL.md');
    if (skill) {
      const file = folder + sep + skill.name;
      const here = {
        file,
        relative: prefix + skill.name,
        isLinked: isLinked || skill.isSymbolicLink(),
        stamp: stampAt(file),
      };
      found.push(here);
      if (!here.isLinked) plain.set(prefix, here);
      // A stray SKILL.md in a root must not hide the skills beside it.
      if (depth > 0) return;
    }
    for (const entry of depth < MAX_DEPTH ? (listing?.entries ?? []) : []) {
      const isLink = entry.isSymbolicLink();
      if (!(isLink || entry.isDirectory()) || isClutter(entry.name) || ++folders > MAX_FOLDERS) continue;
      const path = folder + sep + entry.name;
      const below = `${prefix}${entry.name}/`;
      const known = isLinked || isLink ? undefined : before?.get(below);
      if (known?.stamp && known.stamp === stampAt(known.file)) {
        found.push(known);
        plain.set(below, known);
      } else if (!isLink || isNew(realPath(path))) yield* visit(path, below, depth + 1, isLinked || isLink);
    }
  }

  yield* visit(root, '', 0, false);
  lastFound.set(root, plain);
  return found;
}
