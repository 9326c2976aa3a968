import type { CheckedInput } from '../../contract/procedures.ts';
import { kindNames } from '../../contract/spend-words.ts';
import type { SpendKind, Spent } from '../../contract/spend.ts';
import { inSlices } from '../../workspace/slices.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { lastDays } from './record.ts';

type Figures = Required<Omit<Spent, 'tokens'>>;
interface Source {
  agentId: string;
  kind: SpendKind;
  jobId: string;
  name: string;
}

const nothing = (): Figures => ({
  runs: 0,
  inputTokens: 0,
  outputTokens: 0,
  estimatedTokens: 0,
  unpricedTokens: 0,
  costUsd: 0,
});
const FIGURES = Object.keys(nothing()) as (keyof Figures)[];

function addTo(sum: Figures, more: Figures): void {
  for (const figure of FIGURES) sum[figure] += more[figure];
}

function asSpent(figures: Figures): Spent {
  const { runs, inputTokens, outputTokens, estimatedTokens, unpricedTokens } = figures;
  const tokens = inputTokens + outputTokens;
  const costUsd = unpricedTokens < tokens ? figures.costUsd : undefined;
  return { runs, tokens, inputTokens, outputTokens, estimatedTokens, unpricedTokens, costUsd };
}

function asSource(row: Source & Figures) {
  const { agentId, kind, jobId, name } = row;
  return { agentId, kind, jobId: jobId || undefined, name: name || kindNames[kind], ...asSpent(row) };
}

/** A day at a time, since a year of many jobs has hundreds of thousands of rows. */
function* addUp(workspace: Workspace, { agentId, days: count, withRows }: CheckedInput<'spend.report'>) {
  const total = nothing();
  const days = [];
  const rows = [];
  const sources = new Map<string, Source & Figures>();
  for (const day of lastDays(workspace, count)) {
    const ofDay = nothing();
    let backgroundTokens = 0;
    for (const row of workspace.database.all<Source & Figures>(
      `SELECT agent_id AS agentId, kind, job_id AS jobId, job_name AS name, runs, input_tokens AS inputTokens,
         output_tokens AS outputTokens, estimated_tokens AS estimatedTokens, unpriced_tokens AS unpricedTokens,
         cost_usd AS costUsd
       FROM spend WHERE day = @day AND (@only IS NULL OR agent_id = @only)`,
      { day, only: agentId ? workspace.agent.id : null },
    )) {
      if (withRows) rows.push({ day, ...asSource(row) });
      if (row.kind !== 'chat') backgroundTokens += row.inputTokens + row.outputTokens;
      addTo(ofDay, row);
      // The later row takes the earlier one's place, so a job that was renamed has its latest name.
      const key = `${row.agentId} ${row.kind} ${row.jobId}`;
      addTo(row, sources.get(key) ?? nothing());
      sources.set(key, row);
    }
    addTo(total, ofDay);
    days.push({ day, ...asSpent(ofDay), backgroundTokens });
    yield;
  }
  return {
    total: asSpent(total),
    days,
    sources: [...sources.values()].map(asSource).sort((one, other) => other.tokens - one.tokens),
    rows: withRows ? rows : undefined,
  };
}

/** The days are by the zone of `workspace`. With no `agentId`, it is of all agents. */
export const spendReport = (workspace: Workspace, request: CheckedInput<'spend.report'>) =>
  inSlices(addUp(workspace, request));
