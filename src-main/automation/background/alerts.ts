// What of a background run's words reaches the owner: not its "all is well", and nothing twice.
import type { Workspace } from '../../workspace/workspace.ts';

const REMEMBERED_MS = 24 * 3_600_000;
// A model often says in a sentence or two what it checked, beside the word for silence.
const MAX_ASIDE_CHARS = 300;

const AT_START =
  /^(?:<\w+>|[^\p{L}\p{N}]){0,8}(?:HEARTBEAT\\?_OK|NO\\?_REPLY)(?![\p{L}\p{N}@])(?:<\/\w+>|[\s*_`"'.:,!—–-])*/u;
const AT_END =
  /(?:<\w+>|[\s*_`"']){0,8}(?<![\p{L}\p{N}])(?:HEARTBEAT\\?_OK|NO\\?_REPLY)(?:<\/\w+>|[^\p{L}\p{N}]){0,8}$/u;
const ALL_WELL =
  /^(heartbeat ok|(all (is )?(clear|good|well) )?((there is|there s|i have) )?nothing (new )?to report( (today|right now|at this time))?)$/;

/** Markup, case and punctuation make no difference. A minus sign or a symbol, such as a tick or a cross, does. */
const gistOf = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?:(?!-\d)[\p{P}\s`~>])+/gu, ' ')
    .trim();

/** Empty if it means "nothing to report". */
export function alertIn(reply: string): string {
  const text = reply.trim();
  const rest = text.replace(AT_START, '').replace(AT_END, '').trim();
  if (rest !== text && rest.length <= MAX_ASIDE_CHARS) return '';
  return ALL_WELL.test(gistOf(rest.replace(/[✅👍]/gu, ''))) ? '' : rest;
}

const rememberedSince = () => new Date(Date.now() - REMEMBERED_MS).toISOString();

/** Newest first. */
export const recentAlerts = ({ database, agent }: Workspace) =>
  database.all<{ text: string; untrusted: number }>(
    'SELECT text, untrusted FROM background_alerts WHERE agent_id = ? AND at > ? ORDER BY rowid DESC',
    ...[agent.id, rememberedSince()],
  );

export function isRepeat(workspace: Workspace, text: string): boolean {
  const gist = gistOf(text);
  return recentAlerts(workspace).some((each) => gistOf(each.text) === gist);
}

export function rememberAlert({ database, agent }: Workspace, text: string, untrusted = false): void {
  database.transaction(() => {
    database.run('DELETE FROM background_alerts WHERE at <= ?', rememberedSince());
    database.run(
      'INSERT INTO background_alerts VALUES (?, ?, ?, ?)',
      agent.id,
      text,
      new Date().toISOString(),
      Number(untrusted),
    );
  });
}
