// Decides which of a workspace's files an audience gets, and hands them to assembly.
import type { Audience } from '../contract/common.ts';
import type { BackgroundRun } from '../contract/context.ts';
import { todayOf } from '../memory/today.ts';
import { daysAfter } from '../platform/clock.ts';
import { dailyLogPath, RITUAL_FILE, standardFiles, type StandardFile } from '../workspace/file-map.ts';
import { checkPresent } from '../workspace/stage.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { assemble, type Assembly, type Source } from './assemble.ts';
import { load, withheld } from './load.ts';
import { loadPersona } from './personas.ts';
import { skillSources } from './skills.ts';
import { saveVerdicts } from './verdicts.ts';

/** What opens a conversation: yesterday's and today's logs. A conversation keeps them until it rolls over. */
export function gatherOpening(workspace: Workspace, audience: Audience, today: string): Source[] {
  return [daysAfter(today, -1), today].flatMap((date) =>
    load(workspace, { path: dailyLogPath(date), audiences: ['main'] }, audience),
  );
}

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

export function buildContext(workspace: Workspace, request: ContextRequest): Context {
  const { settings } = workspace.agent;
  const { audience, run = 'heartbeat', persona = settings.persona, opening, instructions } = request;
  const inRitual = checkPresent(workspace) === 'ritual';

  function own(file: StandardFile): Source[] {
    if (file.path === RITUAL_FILE && !inRitual)
      return withheld(workspace, file.path, 'The first meeting is over.');
    const isItsRun = audience === 'background' && file.run === run;
    return load(workspace, isItsRun ? { ...file, audiences: [audience] } : file, audience);
  }
  const following: Partial<Record<string, () => Source[]>> = {
    'SOUL.md': () => (persona ? loadPersona(workspace, persona, audience) : []),
    'MEMORY.md': () => opening ?? gatherOpening(workspace, audience, todayOf(workspace)),
    'memory/RECENT_CONTEXT.md': () => skillSources(workspace, audience),
  };
  const sources = standardFiles.flatMap((file) => [...own(file), ...(following[file.path]?.() ?? [])]);
  saveVerdicts(workspace.database);
  const limits = { fileChars: settings.bootstrapMaxChars, totalChars: settings.bootstrapTotalMaxChars };
  return { ...assemble(sources, audience, limits, instructions), sources, inRitual };
}

/** What the owner is told at once, without having to open the receipt. */
export const noticesOf = ({ files }: Pick<Assembly, 'files'>) =>
  files.filter(({ status }) => status === 'blocked').map(({ reason }) => reason);
