// The daily caps. They are of all agents together, since there is one bill.
import type { Config } from '../../config/schema.ts';
import { inDollars, inTokens } from '../../contract/spend-words.ts';
import type { Cap, CapName, SpendKind } from '../../contract/spend.ts';
import type { Usage } from '../../contract/usage.ts';
import type { Database } from '../../platform/sqlite.ts';

type Budget = Config['budget'];

export const capsOver = (kind: SpendKind): CapName[] =>
  kind === 'chat' ? ['overall'] : ['overall', 'background'];

export const isSet = ({ dailyTokens, dailyUsd }: Budget[CapName]) =>
  dailyTokens !== null || dailyUsd !== null;

/** `underWay` are requests that have no row yet. */
export function capOn(
  database: Database,
  budget: Budget,
  name: CapName,
  day: string,
  underWay: Usage[] = [],
): Cap {
  let { tokensToday = 0, usdToday = 0 } =
    database.get<Pick<Cap, 'tokensToday' | 'usdToday'>>(
      `SELECT total(input_tokens + output_tokens) AS tokensToday, total(cost_usd) AS usdToday
       FROM spend WHERE day = ? AND (? = 'overall' OR kind != 'chat')`,
      ...[day, name],
    ) ?? {};
  for (const { inputTokens, outputTokens, costUsd = 0 } of underWay) {
    tokensToday += inputTokens + outputTokens;
    usdToday += costUsd;
  }
  const { dailyTokens, dailyUsd } = budget[name];
  const isReached = tokensToday >= (dailyTokens ?? Infinity) || usdToday >= (dailyUsd ?? Infinity);
  return { dailyTokens, dailyUsd, tokensToday, usdToday, isReached };
}

export function describeReached(name: CapName, { dailyTokens, dailyUsd, usdToday }: Cap): string {
  const limit = dailyUsd !== null && usdToday >= dailyUsd ? inDollars(dailyUsd) : inTokens(dailyTokens ?? 0);
  const what =
    name === 'overall'
      ? `Apus has reached its overall daily cap of ${limit}, so chats and background work stop until tomorrow.`
      : `Background work has reached its daily cap of ${limit}, so it stops until tomorrow. Chats are not affected.`;
  return `${what} You can raise the cap in Schedules, or with "apus spend cap ${name}".`;
}

/** True once a day for each cap, in whichever process asks first. */
export function isFirstNotice(database: Database, name: CapName, day: string): boolean {
  const { changes } = database.run(
    'INSERT INTO cap_notices VALUES (?, ?) ON CONFLICT DO UPDATE SET day = excluded.day WHERE day < excluded.day',
    ...[name, day],
  );
  return changes > 0;
}
