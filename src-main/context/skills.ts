// Skills as sources of the prompt: one list of those that are ready, and a row for each that is blocked.
import type { Audience } from '../contract/common.ts';
import type { Steps } from '../contract/steps.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Source } from './assemble.ts';
import { notSentTo } from './load.ts';
import { cataloguing, type CatalogueEntry } from './skill-catalogue.ts';

export const SKILLS_ROW = 'skills';
const MAX_LIST_CHARS = 12_000;
const MAX_PLACEHOLDERS = 10;

function blocked({ path, reason, flags, linkTarget }: CatalogueEntry, at: number): Source {
  // The flagged text may be the name of a folder, so the model is told only of a path that is plainly a path.
  const isPlain = /^[^\s]{1,200}$/.test(path.split(/[\\/]skills[\\/]|^skills\//).at(-1) ?? '');
  const notice = at < MAX_PLACEHOLDERS && isPlain ? `[BLOCKED: ${reason} Do not use this skill.]` : undefined;
  return { path, held: { status: 'blocked', reason, notice, flags, linkTarget } };
}

export function* skillSources(workspace: Workspace, audience: Audience): Steps<Source[]> {
  if (audience !== 'main')
    return [{ path: SKILLS_ROW, held: { status: 'withheld', reason: notSentTo(audience) } }];
  const { ready = [], blocked: held = [] } = Object.groupBy(
    yield* cataloguing(workspace),
    ({ status }) => status,
  );
  const list = ready.length > 0 ? [{ path: SKILLS_ROW, skills: ready, maxChars: MAX_LIST_CHARS }] : [];
  return [...list, ...held.map(blocked)];
}
