import * as z from 'zod';

export const factSettings = z.object({}).prefault({});
