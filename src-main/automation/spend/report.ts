import type { CheckedInput } from '../../contract/procedures.ts';
import { kindNames } from '../../contract/spend-words.ts';
import type { SpendKind, Spent } from '../../contract/spend.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { lastDays } from './record.ts';

interface Row extends Required<Spent> {
  backgroundTokens: number;
  day: string;
  agentId: string;
  kind: SpendKind;
  jobId: string;
  name: string;
}

// With max(), SQLite takes the plain columns from that row, so a job that was renamed has its latest name.
const SUMS = `max(day) AS day, agent_id AS agentId, kind, job_id AS jobId, job_name AS name, total(runs) AS runs,
  total(input_tokens + output_tokens) AS tokens, total(input_tokens) AS inputTokens, total(output_tokens) AS outputTokens,
  total(estimated_tokens) AS estimatedTokens, total(unpriced_tokens) AS unpricedTokens, total(cost_usd) AS costUsd,
  total(input_tokens + output_tokens) FILTER (WHERE kind != 'chat') AS backgroundTokens`;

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

function asSource(row: Row) {
  const { agentId, kind, jobId, name } = row;
  return { agentId, kind, jobId: jobId || undefined, name: name || kindNames[kind], ...added([row]) };
}

/** The days are by the zone of `workspace`. With no `agentId`, it is of all agents. */
export function spendReport(workspace: Workspace, { agentId, days, withRows }: CheckedInput<'spend.report'>) {
  const dates = lastDays(workspace, days);
  const groupedBy = (columns: string) =>
    workspace.database.all<Row>(
      `SELECT ${SUMS} FROM spend WHERE day >= @first AND (@only IS NULL OR agent_id = @only) GROUP BY ${columns}`,
      { first: dates[0], only: agentId ? workspace.agent.id : null },
    );
  const byDay = groupedBy('day');
  return {
    total: added(byDay),
    days: dates.map((day) => {
      const row = byDay.find((each) => each.day === day);
      return { day, ...added(row ? [row] : []), backgroundTokens: row?.backgroundTokens ?? 0 };
    }),
    sources: groupedBy('agent_id, kind, job_id')
      .map(asSource)
      .sort((one, other) => other.tokens - one.tokens),
    rows: withRows
      ? groupedBy('day, agent_id, kind, job_id').map((row) => ({ day: row.day, ...asSource(row) }))
      : undefined,
  };
}
