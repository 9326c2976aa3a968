// What would become of a file's text if it were saved now.
import { createDetector } from '../backup/leaks/detector.ts';
import type { Audience } from '../contract/common.ts';
import type { DraftReport, DraftSecret } from '../contract/context.ts';
import { budgetOf } from '../memory/facts/store.ts';
import { pace } from '../platform/pace.ts';
import { encodeLike, withPlainLineEnds } from '../platform/text.ts';
import { isFactsFile, standardFile } from '../workspace/file-map.ts';
import { locate, type Location } from '../workspace/locate.ts';
import { inSlices } from '../workspace/slices.ts';
import { takeSnapshot } from '../workspace/snapshot.ts';
import { checkSavable } from '../workspace/text-files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Drafted } from './draft.ts';
import { isScreened } from './for-tools.ts';
import { MAX_LISTED_FLAGS, notAllowed } from './flags.ts';
import { buildContext } from './gather.ts';
import { readSource } from './read-source.ts';
import { skillCatalogue } from './skill-catalogue.ts';

const MAX_LISTED_SECRETS = 100;

export function withDraft(workspace: Workspace, location: Location, content: string): Required<Drafted> {
  checkSavable(location.path, content);
  return {
    ...workspace,
    draft: { real: location.real, bytes: encodeLike(takeSnapshot(location)?.bytes, content) },
  };
}

async function secretsIn(workspace: Workspace, text: string): Promise<DraftSecret[]> {
  const found = await createDetector(workspace).secretsIn(Buffer.from(text));
  let [line, lineStart, end] = [1, 0, 0];
  return found.slice(0, MAX_LISTED_SECRETS).flatMap(({ secret, kind, fingerprint, line: wanted }) => {
    for (; line < wanted; line++) lineStart = text.indexOf('\n', lineStart) + 1;
    const start = text.indexOf(secret, Math.max(lineStart, end));
    if (start < 0) return [];
    end = start + secret.length;
    return { kind, fingerprint, line, start, end };
  });
}

/** Without an audience, it is the owner's chat, or the background run that the file drives. */
export async function inspectDraft(
  workspace: Workspace,
  name: string,
  content: string,
  wanted: Audience | undefined,
): Promise<DraftReport> {
  const location = locate(workspace, name);
  const text = withPlainLineEnds(content);
  const drafted = withDraft(workspace, location, text);
  await pace();
  const secrets = await secretsIn(workspace, text);
  await pace();

  const run = standardFile(location.path)?.run;
  const audience = wanted ?? (run ? 'background' : 'main');
  const { files, sources } = await buildContext(drafted, { audience, run });
  const at = files.findIndex(({ path }) => path === location.path);
  const [file, source] = [files[at], sources[at]];
  const skill = /(^|\/)skill\.md$/i.test(location.path)
    ? (await skillCatalogue(drafted)).find(({ path }) => path === location.path)
    : undefined;
  // What is not in the prompt is still scanned when the agent reads it with a tool.
  const isReadByTool = !file && !skill && isScreened(workspace, location.real);
  const flags = isReadByTool
    ? notAllowed(workspace, location.path, (await inSlices(readSource(drafted, location)))?.flags ?? [])
    : (file?.flags ?? skill?.flags ?? []);

  const { bootstrapMaxChars, bootstrapTotalMaxChars } = workspace.agent.settings;
  const ownCap = isFactsFile(location.path) ? budgetOf(workspace) : source?.maxChars;
  const passage = file?.status === 'blocked' ? undefined : source?.passage;
  return {
    audience,
    file,
    skill: skill && { status: skill.status, reason: skill.reason, line: skill.line },
    flags: flags.slice(0, MAX_LISTED_FLAGS),
    secrets,
    size: passage && {
      // The middle of a huge file is not read, and counts as endless.
      chars: passage.chars < Number.MAX_SAFE_INTEGER / 2 ? passage.chars : text.length,
      maxChars: Math.min(ownCap ?? Infinity, bootstrapMaxChars),
    },
    total: { chars: files.reduce((sum, { chars }) => sum + chars, 0), maxChars: bootstrapTotalMaxChars },
  };
}
