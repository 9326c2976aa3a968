import { kindNames } from '../../contract/spend-words.ts';
import type { SpendKind, Spent } from '../../contract/spend.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { daysBefore, todayOf } from './record.ts';

interface Row extends Required<Spent> {
  day: string;
  agentId: string;
  kind: SpendKind;
  jobId: string;
  name: string;
}

function added(rows: Row[]): Spent {
  const sum = (figure: keyof Spent) => rows.reduce((total, row) => total + row[figure], 0);
  const [tokens, unpricedTokens] = [sum('tokens'), sum('unpricedTokens')];
  return {
    runs: sum('runs'),
    tokens,
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    estimatedTokens: sum('estimatedTokens'),
    unpricedTokens,
    costUsd: unpricedTokens < tokens ? sum('costUsd') : undefined,
  };
}

const sourceOf = ({ agentId, kind, jobId, name }: Row) => ({
  agentId,
  kind,
  jobId: jobId || undefined,
  name: name || kindNames[kind],
});

/** The days are by the zone of `workspace`. With no `agentId`, it is of all agents. */
export function spendReport(workspace: Workspace, dayCount: number, agentId: string | null) {
  const today = todayOf(workspace);
  const rows = workspace.database.all<Row>(
    `SELECT day, agent_id AS agentId, kind, job_id AS jobId, job_name AS name, runs, cost_usd AS costUsd,
       input_tokens + output_tokens AS tokens, input_tokens AS inputTokens, output_tokens AS outputTokens,
       estimated_tokens AS estimatedTokens, unpriced_tokens AS unpricedTokens
     FROM spend WHERE day > @since AND (@agentId IS NULL OR agent_id = @agentId) ORDER BY day`,
    { since: daysBefore(today, dayCount), agentId },
  );
  const byDay = Map.groupBy(rows, ({ day }) => day);
  const bySource = Map.groupBy(rows, ({ agentId, kind, jobId }) => `${agentId} ${kind} ${jobId}`);
  return {
    total: added(rows),
    days: Array.from({ length: dayCount }, (_, at) => daysBefore(today, dayCount - 1 - at)).map((day) => {
      const those = byDay.get(day) ?? [];
      return {
        day,
        ...added(those),
        backgroundTokens: added(those.filter(({ kind }) => kind !== 'chat')).tokens,
      };
    }),
    sources: [...bySource.values()]
      .flatMap((those) => those.slice(-1).map((latest) => ({ ...sourceOf(latest), ...added(those) })))
      .sort((one, other) => other.tokens - one.tokens),
    rows: rows.map((row) => ({ day: row.day, ...sourceOf(row), ...added([row]) })),
  };
}
