// Decides which of a workspace's files an audience gets, and hands them to assembly.
import type { Audience } from '../contract/common.ts';
import type { BackgroundRun } from '../contract/context.ts';
import type { Steps } from '../contract/steps.ts';
import { todayOf } from '../memory/today.ts';
import { daysAfter } from '../platform/clock.ts';
import { dailyLogPath, RITUAL_FILE, standardFiles, type StandardFile } from '../workspace/file-map.ts';
import { urgently } from '../workspace/slices.ts';
import { checkPresent } from '../workspace/stage.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { assemble, type Assembly, type Source } from './assemble.ts';
import { load, withheld } from './load.ts';
import { loadPersona } from './personas.ts';
import { skillSources } from './skills.ts';
import { saveVerdicts } from './verdicts.ts';

/** What opens a conversation: yesterday's and today's logs. A conversation keeps them until it rolls over. */
function* gathering(workspace: Workspace, audience: Audience, today: string): Steps<Source[]> {
  const logOf = (date: string) =>
    load(workspace, { path: dailyLogPath(date), audiences: ['main'] }, audience);
  return [...(yield* logOf(daysAfter(today, -1))), ...(yield* logOf(today))];
}

export const gatherOpening = (...what: Parameters<typeof gathering>) => urgently(gathering(...what));

export interface ContextRequest {
  audience: Audience;
  /** Which background run it is; each gets its own file. */
  run?: BackgroundRun;
  /** In place of the configured one. */
  persona?: string;
  /** Omitted: as a conversation that opens now. */
  opening?: Source[];
  instructions?: string;
}

export interface Context extends Assembly {
  sources: Source[];
  inRitual: boolean;
}

function* building(workspace: Workspace, request: ContextRequest): Steps<Context> {
  const { settings } = workspace.agent;
  const { audience, run = 'heartbeat', persona = settings.persona, opening, instructions } = request;
  const inRitual = checkPresent(workspace) === 'ritual';

  function* own(file: StandardFile): Steps<Source[]> {
    if (file.path === RITUAL_FILE && !inRitual)
      return withheld(workspace, file.path, 'The first meeting is over.');
    const isItsRun = audience === 'background' && file.run === run;
    return yield* load(workspace, isItsRun ? { ...file, audiences: [audience] } : file, audience);
  }
  const sources: Source[] = [];
  for (const file of standardFiles) {
    sources.push(...(yield* own(file)));
    yield;
    if (file.path === 'SOUL.md' && persona)
      sources.push(...(yield* loadPersona(workspace, persona, audience)));
    if (file.path === 'MEMORY.md')
      sources.push(...(opening ?? (yield* gathering(workspace, audience, todayOf(workspace)))));
    if (file.path === 'memory/RECENT_CONTEXT.md') sources.push(...(yield* skillSources(workspace, audience)));
  }
  saveVerdicts(workspace.database);
  const limits = { fileChars: settings.bootstrapMaxChars, totalChars: settings.bootstrapTotalMaxChars };
  return { ...assemble(sources, audience, limits, instructions), sources, inRitual };
}

export const buildContext = (workspace: Workspace, request: ContextRequest) =>
  urgently(building(workspace, request));

/** What the owner is told at once, without having to open the receipt. */
export const noticesOf = ({ files }: Pick<Assembly, 'files'>) =>
  files.filter(({ status }) => status === 'blocked').map(({ reason }) => reason);
