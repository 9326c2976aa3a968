import * as z from 'zod';
import { ApusError } from '../../contract/error.ts';
import { withNewLines } from '../../memory/daily-log.ts';
import { withPlainLineEnds } from '../../platform/text.ts';
import { isDailyLog } from '../../workspace/file-map.ts';
import { listProposals, propose } from '../../workspace/proposals.ts';
import { dropsMostOfMemory, leadsToStanding, reviewReasons } from '../../workspace/review-rules.ts';
import { checkSavable, readText, reconcile, updateText } from '../../workspace/text-files.ts';
import { reachOf } from '../reach.ts';
import { findTarget, type Target } from './target.ts';
import { noSuchFile, readTarget, seenName, show, updateElsewhere, type Saved, type Update } from './text.ts';
import { defineTool, proposed, type ToolResult, type ToolScope } from './tool.ts';

function offer(scope: ToolScope, path: string, reason: string, update: Update): ToolResult {
  const { workspace, by } = scope;
  // A second change in the same turn builds on the first, so that the owner reviews one diff.
  const earlier = listProposals(workspace).find(
    ({ turnId, writes, ritualTimezone }) =>
      turnId === by.turnId && !ritualTimezone && writes.some((each) => each.path === path),
  );
  const file = readText(workspace, path);
  const start = earlier?.writes.find((each) => each.path === path) ?? {
    content: file?.content,
    baseHash: file?.hash ?? null,
  };
  const content = update(start.content ?? undefined, start.baseHash ?? undefined);
  if (!earlier && content === file?.content) return `${path} is already so; nothing changed.`;
  checkSavable(path, content);
  const writes = [{ path, content, baseHash: start.baseHash }];
  propose(
    workspace,
    { turnId: by.turnId, reason, writes, ritualTimezone: null, untrusted: by.untrusted },
    earlier?.id,
  );
  return proposed(scope, path);
}

class NeedsReview extends Error {}

/** Makes the agent's change, or proposes it where the owner must agree. */
function change(
  scope: ToolScope,
  target: Target,
  update: (isProposal: boolean) => Update,
): Saved | ToolResult {
  const { workspace, by } = scope;
  const { location } = target;
  if (!location) return updateElsewhere(target, update(false));
  const { path } = location;
  if (leadsToStanding(workspace, location)) return offer(scope, path, reviewReasons.standing, update(true));
  try {
    const { content, hash, before } = updateText(workspace, path, by, (text, hash) => {
      const content = update(false)(text, hash);
      if (dropsMostOfMemory(location, text ?? '', content)) throw new NeedsReview();
      return content;
    });
    return { content, hash, hashBefore: before?.hash };
  } catch (error) {
    if (!(error instanceof NeedsReview)) throw error;
    return offer(scope, path, reviewReasons.memory, update(false));
  }
}

const report = (verb: string, { path }: Target, { hash, hashBefore }: Saved) =>
  hash === hashBefore ? `${path} is already so; nothing changed.` : `${verb} ${path}.`;

export const write = defineTool({
  kind: 'writing',
  description: 'Create a text file, or replace one that you have read.',
  input: z.object({ path: z.string(), content: z.string() }),
  async run({ path: name, content }, scope) {
    const { workspace, seen } = scope;
    const target = findTarget(await reachOf(scope), name, 'write');
    const { path, location } = target;
    try {
      const result = change(scope, target, (isProposal) => (text, hash) => {
        if (text === undefined) return content;
        if (location && isDailyLog(location.path)) return withNewLines(text, content);
        // In a proposal the owner sees whatever would be lost, so the agent need not have read it.
        const baseHash = seen.get(seenName(target)) ?? (isProposal ? undefined : null);
        return reconcile(workspace, { path, content, baseHash }, text, hash);
      });
      if (typeof result === 'string' || 'proposed' in result) return result;
      if (result.content === withPlainLineEnds(content)) {
        seen.set(seenName(target), result.hash);
        return report('Saved', target, result);
      }
      seen.forget(seenName(target));
      return `Saved ${path}, keeping lines in it that were not in your text.`;
    } catch (error) {
      const current = error instanceof ApusError && error.current && readTarget(scope, target);
      if (!current) throw error;
      const advice = `Not saved: ${path} holds text that you have not seen. Keep what matters of it and try again, or use edit.`;
      throw new ApusError('conflict', `${advice} It now reads:\n${show(scope, target, current)}`);
    }
  },
});

export const edit = defineTool({
  kind: 'writing',
  description: 'Replace oldText, which must occur exactly once in the file, with newText.',
  input: z.object({ path: z.string(), oldText: z.string(), newText: z.string() }),
  async run({ path: name, oldText, newText }, scope) {
    const target = findTarget(await reachOf(scope), name, 'write');
    const { path } = target;
    const wanted = withPlainLineEnds(oldText);
    const result = change(scope, target, () => (text) => {
      if (text === undefined) throw noSuchFile(target);
      const at = wanted ? text.indexOf(wanted) : -1;
      if (at < 0)
        throw new ApusError('invalid_input', `oldText is not in ${path}. Read the file and copy it exactly.`);
      if (text.includes(wanted, at + 1)) {
        throw new ApusError(
          'invalid_input',
          `oldText is in ${path} more than once. Give more of the text around it.`,
        );
      }
      return text.slice(0, at) + withPlainLineEnds(newText) + text.slice(at + wanted.length);
    });
    if (typeof result === 'string' || 'proposed' in result) return result;
    if (scope.seen.get(seenName(target)) === result.hashBefore) scope.seen.set(seenName(target), result.hash);
    return report('Edited', target, result);
  },
});
