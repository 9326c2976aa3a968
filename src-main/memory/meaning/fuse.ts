import type { Secrets } from '../../platform/secrets.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Hit, Ranking } from '../search/passage.ts';

export const withMeaning = (
  _memory: { workspace: Workspace; database: Database; secrets?: Secrets },
  _query: string,
  hits: Hit[],
): Promise<Ranking> => Promise.resolve({ hits, method: 'keywords', note: 'The model is not downloaded.' });
