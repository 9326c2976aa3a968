// What a job or a background run is likely to cost, before it is turned on.
import { priced } from '../../agent/models/pricing.ts';
import { providerOf } from '../../agent/providers.ts';
import { estimateTokens } from '../../context/assemble.ts';
import { buildContext } from '../../context/gather.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import { counted } from '../../contract/counts.ts';
import { describeAmount, inDollars } from '../../contract/spend-words.ts';
import type { Forecast } from '../../contract/spend.ts';
import type { Usage } from '../../contract/usage.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { lastDays } from './record.ts';

// A usual run: it uses a tool once and then answers, so its prompt is sent twice.
const REQUESTS = 2;
const TOOL_LIST_TOKENS = 800;
const RESULT_TOKENS = 500;
const REPLY_TOKENS = 250;

export type Planned = { text: string; runsPerDay: number } & (
  { kind: BackgroundRun } | { kind: 'job'; jobId?: string; withMainPrompt?: boolean }
);

function measured(workspace: Workspace, planned: Planned): Usage | undefined {
  const row = workspace.database.get<{ inputTokens: number; outputTokens: number; costUsd: number | null }>(
    `SELECT total(input_tokens) / sum(runs) AS inputTokens, total(output_tokens) / sum(runs) AS outputTokens,
       iif(sum(unpriced_tokens), NULL, total(cost_usd) / sum(runs)) AS costUsd
     FROM spend WHERE day IN (SELECT value FROM json_each(?)) AND agent_id = ? AND kind = ? AND job_id = ? HAVING sum(runs) > 0`,
    ...[JSON.stringify(lastDays(workspace, 7)), workspace.agent.id, planned.kind],
    planned.kind === 'job' ? (planned.jobId ?? '') : '',
  );
  return row && { ...row, costUsd: row.costUsd ?? undefined };
}

async function estimated(workspace: Workspace, planned: Planned): Promise<Usage> {
  const { tokens } = await buildContext(
    workspace,
    planned.kind === 'job'
      ? { audience: planned.withMainPrompt ? 'main' : 'cron' }
      : { audience: 'background', run: planned.kind },
  );
  const request = tokens + TOOL_LIST_TOKENS + estimateTokens(planned.text);
  return { inputTokens: request * REQUESTS + RESULT_TOKENS, outputTokens: REPLY_TOKENS };
}

function modelFactsOf({ config, agent }: Workspace) {
  try {
    const { settings, id } = providerOf(config, agent.model);
    return settings.models?.find((each) => each.id === id);
  } catch {
    // With no model yet there is no price, but the tokens are still worth knowing.
    return undefined;
  }
}

const roughly = (number: number) => Number(number.toPrecision(2));

function describe({
  runsPerDay,
  tokensPerRun,
  usdPerRun,
  usdPerDay,
  ...more
}: Omit<Forecast, 'words'>): string {
  const about = (tokens: number, costUsd?: number) =>
    `About ${describeAmount({ tokens: roughly(tokens), costUsd })}`;
  const times = counted(Number(runsPerDay.toFixed(1)), 'run');
  return [
    runsPerDay < 1
      ? `${about(tokensPerRun, usdPerRun)} a run.`
      : `${about(more.tokensPerDay, usdPerDay)} a day, in ${times}.`,
    usdPerDay === undefined && "Apus does not know this model's price.",
    usdPerDay && usdPerDay * 30 >= 0.01 && `That is about ${inDollars(usdPerDay * 30)} a month.`,
    more.exceedsCap && 'It would reach the daily cap, and stop for the rest of the day.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** `runsPerDay` may be a fraction, and is 0 for something that runs once. */
export async function forecastOf(workspace: Workspace, planned: Planned): Promise<Forecast> {
  const { runsPerDay } = planned;
  const past = measured(workspace, planned);
  const usage =
    past?.costUsd === undefined
      ? priced(past ?? (await estimated(workspace, planned)), modelFactsOf(workspace))
      : past;
  const tokensPerRun = Math.round(usage.inputTokens + usage.outputTokens);
  const tokensPerDay = Math.round(tokensPerRun * runsPerDay);
  const usdPerDay = usage.costUsd === undefined ? undefined : usage.costUsd * runsPerDay;
  const exceedsCap = Object.values(workspace.config.budget).some(
    ({ dailyTokens, dailyUsd }) =>
      tokensPerDay > (dailyTokens ?? Infinity) || (usdPerDay ?? 0) > (dailyUsd ?? Infinity),
  );
  const figures = {
    runsPerDay,
    tokensPerRun,
    tokensPerDay,
    usdPerRun: usage.costUsd,
    usdPerDay,
    isMeasured: !!past,
    exceedsCap,
  };
  return { ...figures, words: describe(figures) };
}
