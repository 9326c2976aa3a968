import * as z from 'zod';

export const meaningSettings = z.object({}).prefault({});
