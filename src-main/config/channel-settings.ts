import * as z from 'zod';

export const channelSettings = z.object({}).prefault({});
