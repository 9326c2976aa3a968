import * as z from 'zod';
import type { Audience } from '../contract/common.ts';
import type { Database } from '../platform/sqlite.ts';
import { defineTool, type Tool } from './tools/tool.ts';
import type { StoredTurn } from './transcript.ts';

const input = z.object({ query: z.string() });

/** The toolbox keeps it from audiences with no memory. Of the rest, only `main` reaches conversations. */
export const searching = (
  database: Database,
  turn: StoredTurn,
  audience: Audience,
): Record<string, Tool> => ({
  memory_search: defineTool({
    kind: 'memory',
    description: `Search your notes${audience === 'main' ? ', facts and past conversations' : ' and facts'} by words or dates.`,
    input,
    run: async ({ query }, scope) => (await import('./recall.ts')).recall(query, { database, turn, scope }),
  }),
});
