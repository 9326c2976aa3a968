// One file as a source of the prompt: its text, or the reason that it is held back.
import type { Audience } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import type { Steps } from '../contract/steps.ts';
import { isInside } from '../platform/paths.ts';
import { isFactsFile, isMemory, type StandardFile } from '../workspace/file-map.ts';
import {
  exists,
  locate,
  preparingToResolve,
  resolveName,
  UntrustedLink,
  type Location,
} from '../workspace/locate.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Source } from './assemble.ts';
import { describeFlag, MAX_LISTED_FLAGS, notAllowed } from './flags.ts';
import { lastCleanVersion } from './last-clean.ts';
import type { Line } from './lines.ts';
import { derive, without, type Passage } from './prepare.ts';
import { readSource } from './read-source.ts';
import { withoutSuperseded, withoutToolsSection } from './removals.ts';

export type Wanted = Pick<StandardFile, 'path' | 'audiences' | 'required' | 'maxChars'>;

const audienceNames: Record<Audience, string> = {
  main: 'your private chat',
  group: 'a group',
  subagent: 'a subagent',
  cron: 'a scheduled job',
  background: 'a background run',
};

export const notSentTo = (audience: Audience) => `It is not sent to ${audienceNames[audience]}.`;

export function withheld(workspace: Workspace, name: string, reason: string): Source[] {
  if (!exists(workspace, name)) return [];
  return [{ path: resolveName(workspace, name).path, held: { status: 'withheld', reason } }];
}

function leadsToMemory(workspace: Workspace, { real }: Location): boolean {
  return ['USER.md', 'MEMORY.md', 'memory'].some((name) => isInside(resolveName(workspace, name).real, real));
}

function shaped(file: Wanted, audience: Audience, passage: Passage): Passage {
  if (file.path === 'USER.md') return derive(passage, 'current', withoutSuperseded);
  return file.path === 'AGENTS.md' && audience === 'group'
    ? derive(passage, 'for a group', withoutToolsSection)
    : passage;
}

function* loadAt(
  workspace: Workspace,
  location: Location,
  file: Wanted,
  audience: Audience,
): Steps<Source[]> {
  const { path } = location;
  const { maxChars } = file;
  const read = yield* readSource(workspace, location);
  if (!read) {
    const reason = 'It is not there. "apus setup" makes a new one.';
    return file.required
      ? [{ path, held: { status: 'missing', reason, notice: `[missing file: ${path}]` } }]
      : [];
  }
  const flags = notAllowed(workspace, path, read.flags);
  if (!flags[0]) return [{ path, passage: shaped(file, audience, read.passage), hash: read.hash, maxChars }];

  const cause = describeFlag(path, flags[0]);
  const blocked = { status: 'blocked' as const, flags: flags.slice(0, MAX_LISTED_FLAGS) };
  // Each fact stands alone, and an older version would bring back those that were rejected since.
  if (isFactsFile(path)) {
    const isFlagged = ({ number }: Line) =>
      flags.some(({ line, endLine }) => line <= number && number <= endLine);
    const passage = without(read.passage, isFlagged, 'The flagged facts are left out.');
    return [{ path, passage, held: { ...blocked, reason: cause, notice: `[BLOCKED: ${cause}]` } }];
  }
  const clean = yield* lastCleanVersion(workspace, location);
  const held = {
    ...blocked,
    reason: `${cause} ${clean ? 'Its last clean version is sent instead.' : 'The file is not sent.'}`,
    notice: `[BLOCKED: ${cause}${clean ? ' Its last clean version follows.' : ''}]`,
  };
  // The old version's line numbers and notes would only mislead beside the file as it is now.
  return [
    { path, held, maxChars, passage: clean && { ...shaped(file, audience, clean), removed: [], notes: [] } },
  ];
}

export function* load(workspace: Workspace, file: Wanted, audience: Audience): Steps<Source[]> {
  yield* preparingToResolve(workspace, file.path);
  if (!file.audiences.includes(audience)) {
    const reason = file.audiences.length > 0 ? notSentTo(audience) : 'It is for its own background run only.';
    return withheld(workspace, file.path, reason);
  }
  try {
    const location = locate(workspace, file.path);
    const isOwnFile = isMemory(location.path) && location.ledgerPath === location.path;
    if (audience !== 'main' && !isOwnFile && leadsToMemory(workspace, location)) {
      return withheld(workspace, location.path, 'It is a link to a private file.');
    }
    return yield* loadAt(workspace, location, file, audience);
  } catch (error) {
    if (!(error instanceof ApusError)) throw error;
    const { path } = resolveName(workspace, file.path);
    // Behind a linked folder, most of the files that are looked for do not exist.
    if (!file.required && !exists(workspace, path)) return [];
    // The reason can name places on this computer, which is for the owner alone.
    const notice = `[BLOCKED: ${audience === 'main' ? error.message : `${path} could not be loaded.`}]`;
    const linkTarget = error instanceof UntrustedLink ? error.target : undefined;
    return [{ path, held: { status: 'blocked', reason: error.message, notice, linkTarget } }];
  }
}
