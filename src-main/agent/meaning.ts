// Search by meaning, with the model that the config names. Whatever goes wrong, keywords answer and say so.
import type { Config } from '../config/schema.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import type { Embedder } from '../memory/meaning/embedder.ts';
import { fuse } from '../memory/meaning/fuse.ts';
import { localEmbedder } from '../memory/meaning/local-embedder.ts';
import { catchUp, coverage } from '../memory/meaning/store.ts';
import { subjectOf } from '../memory/meaning/subject.ts';
import { todayOf } from '../memory/today.ts';
import type { Hit, Ranking } from '../memory/search/passage.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { learnConfiguredKeys } from './known-keys.ts';
import { providerOf, toEndpoint } from './providers.ts';

/** A search reads a few new passages itself. More are left to the gateway, or to `apus memory index`. */
const SMALL_BACKLOG = 8;
const CATCH_UP_MS = 500;
const PATIENCE_MS = 10_000;

export function embeddingProvider(config: Config, model: string) {
  const provider = providerOf(config, model);
  if (provider.settings.api !== 'anthropic-messages') return provider;
  throw new ApusError(
    'invalid_input',
    'Anthropic has no embedding model. Use another provider’s, or the local one.',
  );
}

export async function embedderOf(workspace: Workspace, secrets: Pick<Secrets, 'find'>): Promise<Embedder> {
  const { model } = workspace.config.memory.meaning;
  if (!model) return localEmbedder(workspace.paths);
  const { settings, id } = embeddingProvider(workspace.config, model);
  await learnConfiguredKeys(workspace, secrets);
  const { providerEmbedder } = await import('./models/embeddings.ts');
  return providerEmbedder(model, await toEndpoint(settings, secrets as Secrets), id);
}

export async function withMeaning(
  {
    workspace,
    database,
    secrets,
  }: { workspace: Workspace; database: Database; secrets: Pick<Secrets, 'find'> },
  query: string,
  keywordHits: Hit[],
): Promise<Ranking> {
  const byWords = (why: string): Ranking => ({
    hits: keywordHits,
    method: 'keywords',
    note: `Searched by keywords alone. ${why}`,
  });
  try {
    const embedder = await embedderOf(workspace, secrets);
    const { text: subject, bonus } = subjectOf(query, () => todayOf(workspace));
    if (!subject) return { hits: keywordHits, method: 'keywords' };
    if (!embedder.canRead(subject)) return byWords('The local search model does not know this language.');
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const question = await embedder.ask(subject, signal);
    const { done, total } = coverage(database, embedder.id);
    let unread = total - done;
    if (unread > 0 && unread <= SMALL_BACKLOG) {
      const until = performance.now() + CATCH_UP_MS;
      unread -= await catchUp(database, embedder, { signal, goesOn: () => performance.now() < until });
    }
    const hits = await fuse(database, embedder, question, keywordHits, bonus);
    if (unread === 0) return { hits, method: 'keywords+meaning' };
    const note = `${unread} of ${total} passages were searched by keywords alone, since the model has not read them yet. They are read in the background. "apus memory index" does it now.`;
    return { hits, method: 'keywords+meaning', note };
  } catch (error) {
    return byWords(toFailure(error).message);
  }
}
