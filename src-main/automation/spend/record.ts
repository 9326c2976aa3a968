// What was spent: one row for each day, agent, and job or kind of run.
import type { Counted } from '../../agent/models/pricing.ts';
import type { SpendKind } from '../../contract/spend.ts';
import { todayOf } from '../../memory/today.ts';
import { daysAfter } from '../../platform/clock.ts';
import { unflushed } from '../../platform/unflushed.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** Who a request is counted for. */
export type Spender = { kind: Exclude<SpendKind, 'job'> } | { kind: 'job'; jobId: string; name: string };

const jobIdOf = (spender: Spender) => (spender.kind === 'job' ? spender.jobId : '');

/** Oldest first, ending today. */
export function lastDays(workspace: Workspace, count: number): string[] {
  const today = todayOf(workspace);
  return Array.from({ length: count }, (_, at) => daysAfter(today, at + 1 - count));
}

/** Not flushed, so that a turn does not wait for the disk. */
export function recordSpend(workspace: Workspace, spender: Spender, used: Counted, isNewRun: boolean): void {
  const { database, agent } = workspace;
  const [input = 0, output = 0] = [used.inputTokens, used.outputTokens].map((each) =>
    Math.max(0, Math.round(each)),
  );
  unflushed(database, () =>
    database.run(
      `INSERT INTO spend VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
         job_name = excluded.job_name, runs = runs + excluded.runs, cost_usd = cost_usd + excluded.cost_usd,
         input_tokens = input_tokens + excluded.input_tokens, output_tokens = output_tokens + excluded.output_tokens,
         estimated_tokens = estimated_tokens + excluded.estimated_tokens,
         unpriced_tokens = unpriced_tokens + excluded.unpriced_tokens`,
      ...[
        todayOf(workspace),
        agent.id,
        spender.kind,
        jobIdOf(spender),
        spender.kind === 'job' ? spender.name : '',
      ],
      ...[Number(isNewRun), input, output, used.isEstimate ? input + output : 0],
      ...[used.costUsd === undefined ? input + output : 0, used.costUsd ?? 0],
    ),
  );
}
