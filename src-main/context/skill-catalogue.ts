// Every skill that an agent can see, and whether it is offered to the model.
import { basename, dirname } from 'node:path';
import type { FlaggedPassage } from '../contract/context.ts';
import { ApusError } from '../contract/error.ts';
import type { Skill } from '../contract/skills.ts';
import type { Steps } from '../contract/steps.ts';
import { isInside, realPath } from '../platform/paths.ts';
import { recent } from '../platform/recent.ts';
import { findSkillFiles, skillRoots, stampAt, type SkillFile, type SkillRoot } from '../skills/discover.ts';
import type { SkillFault, SkillHeader } from '../skills/front-matter.ts';
import { unmetGate } from '../skills/gates.ts';
import { readSkill } from '../skills/read-skill.ts';
import { foldName } from '../workspace/file-map.ts';
import { observe } from '../workspace/ledger.ts';
import { locate, UntrustedLink } from '../workspace/locate.ts';
import { knownFile } from '../workspace/records.ts';
import { commandsBegun, runningCommands } from '../workspace/running-commands.ts';
import { urgently } from '../workspace/slices.ts';
import { takeSnapshot } from '../workspace/snapshot.ts';
import { isForeign, type Workspace } from '../workspace/workspace.ts';
import { draftAt, type Drafted } from './draft.ts';
import { describeFlag, findFlags, flagging, MAX_LISTED_FLAGS, notAllowed } from './flags.ts';
import { toLines } from './lines.ts';
import { saveVerdicts } from './verdicts.ts';

export interface CatalogueEntry extends Skill {
  /** The absolute path of its SKILL.md, and the root that it was found under. */
  file: string;
  root: string;
  mayLieOutside: boolean;
}

interface Examined {
  stamp: string | undefined;
  header: SkillHeader | SkillFault;
  flags: FlaggedPassage[];
}
const examined = recent<Examined>(20_000);

function* examine(workspace: Drafted, found: SkillFile): Steps<Examined> {
  const { file, relative } = found;
  const draft = workspace.draft && draftAt(workspace, realPath(file));
  const stamp = draft ? undefined : found.stamp;
  const known = examined.get(file);
  if (stamp && known?.stamp === stamp) return known;
  const { text, header } = readSkill(file, draft);
  const flags = yield* flagging(workspace, toLines(text), !!draft);
  // YAML's escapes and the names of folders reach the prompt too, and the file's own text does not show them.
  if (flags.length === 0 && 'description' in header) {
    flags.push(
      ...findFlags(
        workspace,
        [{ number: 1, text: `${relative} ${header.name}: ${header.description}` }],
        !!draft,
      ),
    );
  }
  // A copy, since a piece of a string would keep the whole file in memory.
  return examined.set(file, structuredClone({ stamp, header, flags }));
}

/** In the workspace, a link needs the owner's trust. Elsewhere it may lead anywhere but into Apus's own state. */
function linkObstacle(
  workspace: Workspace,
  root: SkillRoot,
  path: string,
  file: string,
): ApusError | undefined {
  try {
    if (root.inWorkspace) locate(workspace, path);
    else if (isForeign(workspace, realPath(file)) && !isInside(realPath(root.folder), realPath(file))) {
      return new ApusError('forbidden', `${path} is a link into Apus's own files or another agent's.`);
    }
    return undefined;
  } catch (error) {
    if (error instanceof ApusError) return error;
    throw error;
  }
}

function* judge(
  workspace: Workspace,
  root: SkillRoot,
  found: SkillFile,
  isRootLinked: boolean,
): Steps<CatalogueEntry> {
  const { file, relative } = found;
  const path = root.inWorkspace ? `${root.inWorkspace}/${relative}` : file;
  const isLinked = found.isLinked || isRootLinked;
  const place = {
    source: root.source,
    path,
    file,
    root: root.folder,
    mayLieOutside: isLinked || !root.inWorkspace,
  };
  const obstacle = isLinked ? linkObstacle(workspace, root, path, file) : undefined;
  if (obstacle) {
    const name = basename(dirname(file));
    const linkTarget = obstacle instanceof UntrustedLink ? obstacle.target : undefined;
    return {
      ...place,
      name,
      description: '',
      status: linkTarget ? 'blocked' : 'broken',
      reason: obstacle.message,
      linkTarget,
    };
  }
  const { header, flags: all } = yield* examine(workspace, found);
  const { name } = header;
  if ('problem' in header) {
    const { line, problem } = header;
    return {
      ...place,
      name,
      description: '',
      status: 'broken',
      line,
      reason: `Line ${line} of ${path}: ${problem}.`,
    };
  }
  const { description } = header;
  const flags = notAllowed(workspace, path, all).slice(0, MAX_LISTED_FLAGS);
  if (flags[0]) {
    return {
      ...place,
      name,
      description,
      status: 'blocked',
      line: flags[0].line,
      reason: describeFlag(path, flags[0]),
      flags,
    };
  }
  const unmet = header.isManual
    ? 'Its author has marked it as not for the model to pick.'
    : unmetGate(header.gates, workspace);
  // Without a spread, which would be the slowest step for an unchanged skill.
  return Object.assign(place, {
    name,
    description,
    status: unmet ? ('unavailable' as const) : ('ready' as const),
    reason: unmet ?? 'The agent can use it.',
  });
}

/** What a running command has done to a skill is about to be taken back for review, and must not count meanwhile. */
function isUnreviewed(workspace: Workspace, { inWorkspace }: SkillRoot, found: SkillFile): boolean {
  const path = `${inWorkspace}/${found.relative}`;
  if (!inWorkspace || (found.stamp && found.stamp === knownFile(workspace, path)?.stamp)) return false;
  try {
    const location = locate(workspace, path);
    return observe(workspace, location)?.hash !== takeSnapshot(location)?.hash;
  } catch {
    return true;
  }
}

/** In order of precedence. */
export function* cataloguing(workspace: Workspace): Steps<CatalogueEntry[]> {
  const begun = commandsBegun(workspace);
  const isCommandRunning = runningCommands(workspace).length > 0;
  const winners = new Map<string, CatalogueEntry>();
  const roots = skillRoots(workspace).filter(
    ({ folder }, at, all) => all.findIndex((each) => each.folder === folder) === at,
  );
  function ranked(entry: CatalogueEntry): CatalogueEntry {
    const name = foldName(entry.name);
    const winner = winners.get(name);
    if (!winner) return (winners.set(name, entry), entry);
    // A fault is the more useful thing to know of a skill.
    if (entry.status === 'broken') return entry;
    return {
      ...entry,
      status: 'shadowed',
      reason: `${winner.path} has the same name, and comes first.`,
      flags: undefined,
    };
  }
  const catalogue: CatalogueEntry[] = [];
  for (const root of roots) {
    const files = yield* findSkillFiles(root.folder);
    const isRootLinked =
      files.length > 0 && root.inWorkspace !== undefined && realPath(root.folder) !== root.folder;
    for (const listed of files) {
      // Its stamp is some slices old, and a command may have changed it since, or been taken back.
      const found = isCommandRunning ? { ...listed, stamp: stampAt(listed.file) } : listed;
      if (!isCommandRunning || !isUnreviewed(workspace, root, found))
        catalogue.push(ranked(yield* judge(workspace, root, found, isRootLinked)));
      yield;
    }
  }
  saveVerdicts(workspace.database);
  const hasCommandBegun = !isCommandRunning && commandsBegun(workspace) !== begun;
  return hasCommandBegun ? yield* cataloguing(workspace) : catalogue;
}

export const skillCatalogue = (workspace: Workspace) => urgently(cataloguing(workspace));
