import * as z from 'zod';

export const heartbeatSettings = z.object({ every: z.string(), activeHours: z.unknown() }).partial();
export const contemplationSettings = z.unknown();
export const budgetSettings = z.object({}).prefault({});
