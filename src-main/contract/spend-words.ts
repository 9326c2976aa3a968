// Spend in the owner's words, the same in the window, the CLI and a message.
import { counted } from './counts.ts';
import type { Cap, CapName, SpendKind } from './spend.ts';

export const kindNames: Record<SpendKind, string> = {
  chat: 'Chats',
  job: 'A job',
  heartbeat: 'Heartbeat',
  reflection: 'Reflection',
  boot: 'Start-up',
  facts: 'Learning facts',
};

export const capNames: Record<CapName, string> = { background: 'Background work', overall: 'Everything' };

export const inTokens = (tokens: number) => counted(Math.round(tokens), 'token');

export const inDollars = (usd: number) =>
  usd > 0 && usd < 0.005 ? 'under $0.01' : usd.toLocaleString('en', { style: 'currency', currency: 'USD' });

export function describeAmount({
  tokens,
  costUsd,
  unpricedTokens,
}: {
  tokens: number;
  costUsd?: number;
  unpricedTokens?: number;
}): string {
  if (costUsd === undefined) return inTokens(tokens);
  return `${inTokens(tokens)} (${inDollars(costUsd)}${unpricedTokens ? ' for those with a known price' : ''})`;
}

export function describeCap({ dailyTokens, dailyUsd, tokensToday, usdToday, isReached }: Cap): string {
  const limits = [
    ...(dailyTokens === null ? [] : [inTokens(dailyTokens)]),
    ...(dailyUsd === null ? [] : [inDollars(dailyUsd)]),
  ];
  const limit = limits.length > 0 ? `At most ${limits.join(' or ')} a day.` : 'No cap.';
  const used = describeAmount({ tokens: tokensToday, costUsd: usdToday || undefined });
  return `${limit} Today: ${used}.${isReached ? ' The cap is reached.' : ''}`;
}

/** "500,000" or "$2.50". Undefined for anything else, such as "2,50", which could be read two ways. */
export const amountIn = (text: string): number | undefined =>
  /^\$?(\d{1,12}|\d{1,3}(,\d{3}){1,3})(\.\d+)?$/.test(text.trim())
    ? Number(text.replace(/[$,]/g, ''))
    : undefined;
