// The one table of standard files. Seeding, context, tools, editor and doctor all read it.
// Names match in any letter case.
import type { Audience } from '../contract/common.ts';
import type { BackgroundRun } from '../contract/context.ts';

export interface StandardFile {
  path: string;
  purpose: string;
  /** Whose prompt holds it. */
  audiences: readonly Audience[];
  /** A standing instruction: the agent may only propose a change to it. */
  standing: boolean;
  /** A required file is always seeded, and its absence is marked in the prompt. */
  required?: boolean;
  /** Seeded only in a brand-new workspace. A seeded file's template has the same name. */
  starter?: boolean;
  /** The background run that it drives, and whose prompt alone holds it. */
  run?: BackgroundRun;
  /** A cap of its own, below the configured one. */
  maxChars?: number;
}

export const RITUAL_FILE = 'BOOTSTRAP.md';
export const FACTS_FILE = 'memory/FACTS.md';

/** In prompt order. */
export const standardFiles: readonly StandardFile[] = [
  {
    path: 'AGENTS.md',
    purpose: 'Its operating rules',
    audiences: ['main', 'group', 'subagent', 'background'],
    standing: true,
    required: true,
  },
  {
    path: 'SOUL.md',
    purpose: 'Its values, tone and boundaries',
    audiences: ['main', 'group', 'background'],
    standing: true,
    required: true,
  },
  {
    path: 'USER.md',
    purpose: 'What it knows about you',
    audiences: ['main', 'background'],
    standing: false,
    starter: true,
    maxChars: 4000,
  },
  {
    path: 'TOOLS.md',
    purpose: 'Notes on your tools and devices',
    audiences: ['main', 'subagent'],
    standing: true,
  },
  {
    path: 'IDENTITY.md',
    purpose: 'Its name, vibe and emoji',
    audiences: ['main', 'group', 'background'],
    standing: true,
    required: true,
  },
  {
    path: 'WORKFLOWS.md',
    purpose: 'Routines, and when to ask you',
    audiences: ['main'],
    standing: true,
  },
  {
    path: RITUAL_FILE,
    purpose: 'Guides the first meeting',
    audiences: ['main'],
    standing: true,
    starter: true,
  },
  {
    path: FACTS_FILE,
    purpose: 'Facts about you, one to a line',
    audiences: ['main'],
    // Or the agent could make a fact active, past the rules and your review, by writing it here.
    standing: true,
  },
  { path: 'MEMORY.md', purpose: 'What it remembers for good', audiences: ['main'], standing: false },
  {
    path: 'memory/RECENT_CONTEXT.md',
    purpose: 'A digest of recent days',
    audiences: ['main'],
    standing: false,
  },
  {
    path: 'HEARTBEAT.md',
    purpose: 'A checklist for check-ins',
    audiences: [],
    run: 'heartbeat',
    standing: true,
  },
  {
    path: 'CONTEMPLATION.md',
    purpose: 'Guides background reflection',
    audiences: [],
    run: 'reflection',
    standing: true,
  },
  {
    path: 'BOOT.md',
    purpose: 'Guides a background run at start-up',
    audiences: [],
    run: 'boot',
    standing: true,
  },
  { path: 'cron/jobs.json', purpose: 'Definitions of scheduled jobs', audiences: [], standing: true },
];

const standingFolders = ['skills', '.agents', 'personas'];
const gitRuleFiles = ['.gitignore', '.gitattributes'];

/** Every place in which a standing instruction can lie. */
export const standingPlaces = [
  ...standardFiles.filter((file) => file.standing).map((file) => file.path),
  ...standingFolders,
  ...gitRuleFiles,
];

export const foldName = (name: string) => name.normalize('NFC').toLowerCase();

const byFoldedPath = new Map(standardFiles.map((file) => [foldName(file.path), file]));
export const standardFile = (path: string) => byFoldedPath.get(foldName(path));

// Windows ignores a trailing dot or space, and knows .git as GIT~1 too.
export const isGitFolder = (name: string) => /^(\.git[. ]*|git~\d)$/i.test(name);

export const dailyLogPath = (date: string) => `memory/${date}.md`;
export const isDailyLog = (path: string) => /^memory\/\d{4}-\d\d-\d\d\.md$/i.test(path);

export const isFactsFile = (path: string) => foldName(path) === foldName(FACTS_FILE);

export function isStanding(path: string): boolean {
  const names = foldName(path).split('/');
  if (standingFolders.includes(names[0] ?? '') || gitRuleFiles.includes(names.at(-1) ?? '')) return true;
  return standardFile(path)?.standing ?? false;
}

/** What the agent knows of its owner. It is private, and the agent changes all but the facts without asking. */
export const isMemory = (path: string) => /^(user\.md$|memory\.md$|memory\/)/i.test(path);

export function purposeOf(path: string): string | undefined {
  return standardFile(path)?.purpose ?? (isDailyLog(path) ? 'Notes from one day' : undefined);
}
