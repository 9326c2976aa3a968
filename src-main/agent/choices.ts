// The model and persona that the owner chose for one conversation.
import type { Choices } from '../contract/chat.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function choicesOf(database: Database, sessionKey: string): Choices {
  const row = database.get<Record<keyof Choices, string | null>>(
    'SELECT model, persona FROM choices WHERE conversation = ?',
    sessionKey,
  );
  return { model: row?.model ?? undefined, persona: row?.persona ?? undefined };
}

/** Null takes a choice back, and undefined leaves it. */
export function choose(
  database: Database,
  sessionKey: string,
  wishes: Partial<Record<keyof Choices, string | null>>,
): void {
  database.transaction(() => {
    const before = choicesOf(database, sessionKey);
    const { model = before.model, persona = before.persona } = wishes;
    database.run('INSERT OR REPLACE INTO choices VALUES (?, ?, ?)', sessionKey, model, persona);
  });
}

/** The workspace as that conversation's turns see it. */
export function withChoices(workspace: Workspace, database: Database, sessionKey: string): Workspace {
  const { agent } = workspace;
  const { model = agent.model, persona = agent.settings.persona } = choicesOf(database, sessionKey);
  return { ...workspace, agent: { ...agent, model, settings: { ...agent.settings, persona } } };
}
