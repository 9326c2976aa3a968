import * as z from 'zod';
import { activeHours, duration, interval } from '../contract/background.ts';
import { capAmounts, DEFAULT_BACKGROUND_CAP } from '../contract/spend.ts';

export const heartbeatSettings = z.object({ every: interval, activeHours }).partial();

export const contemplationSettings = z
  .object({ enabled: z.boolean(), every: interval, idleFor: duration, activeHours })
  .partial();

const { dailyTokens, dailyUsd } = capAmounts.shape;
const cap = (usual: z.infer<typeof capAmounts>) =>
  z
    .object({
      dailyTokens: dailyTokens.default(usual.dailyTokens),
      dailyUsd: dailyUsd.default(usual.dailyUsd),
    })
    .prefault({});

export const budgetSettings = z
  .object({ background: cap(DEFAULT_BACKGROUND_CAP), overall: cap({ dailyTokens: null, dailyUsd: null }) })
  .prefault({});
