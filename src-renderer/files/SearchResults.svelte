<script lang="ts">
  import type { FileEntry } from '../../src-main/contract/files.ts';
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import type { Place } from './editable.ts';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import { Latest } from './latest.svelte.ts';

  interface Props {
    query: string;
    matchCase: boolean;
    files: FileEntry[];
    unsaved: FileBuffer[];
    onopen: (path: string, place: Place) => void;
  }
  const { query, matchCase, files, unsaved, onopen }: Props = $props();
  const MAX_NAMES = 30;
  const PAUSE_MS = 150;

  const named = $derived.by(() => {
    const wanted = query.trim().toLowerCase().normalize();
    return files.filter(({ path }) => path.toLowerCase().normalize().includes(wanted));
  });
  const search = new Latest(
    () => ({ query, matchCase }),
    (input) =>
      call('agents.files.search', {
        agentId: agent.id,
        ...input,
        drafts: unsaved.map(({ path, text }) => ({ name: path, content: text })),
      }),
    () => PAUSE_MS,
    ['files.changed'],
  );
  const found = $derived(search.answer?.value);
  const byFile = $derived(Map.groupBy(found?.results ?? [], ({ path }) => path));
</script>

<section aria-label="Search results">
  {#if named.length > 0}
    <h2 class="small muted">{count(named.length, 'file')} by name</h2>
    <ul>
      {#each named.slice(0, MAX_NAMES) as { path } (path)}
        <li>
          <button type="button" class="truncate" title={path} onclick={() => onopen(path, {})}>{path}</button>
        </li>
      {/each}
    </ul>
  {/if}
  {#if search.error}
    <Notice tone="danger">{search.error}</Notice>
  {:else if !found}
    <Loading label="Searching" />
  {:else}
    <p class="small muted" role="status">
      {#if found.results.length === 0}
        No file has that text.
      {:else}
        {found.hasMore ? 'The first ' : ''}{count(found.results.length, 'line')} in {count(
          byFile.size,
          'file',
        )}
      {/if}
    </p>
    {#each byFile as [path, matches] (path)}
      <h2 class="file truncate" title={path}>{path}</h2>
      <ul aria-label={path}>
        {#each matches as { line, column, before, match, after } (line)}
          <li>
            <button
              type="button"
              class="small"
              title="Line {line}"
              onclick={() => onopen(path, { line, column, length: match.length })}
            >
              <span class="excerpt">{before}<mark>{match}</mark>{after}</span>
            </button>
          </li>
        {/each}
      </ul>
    {/each}
    {#if found.tooLarge.length > 0}
      <p class="small muted" title={found.tooLarge.join('\n')}>
        Not searched: {count(found.tooLarge.length, 'file')} larger than 2 MiB.
      </p>
    {/if}
  {/if}
</section>

<style>
  section {
    overflow-y: auto;
    padding: 0 6px 8px;
  }
  h2,
  p {
    padding: 6px 10px 2px;
    font-weight: 500;
  }
  button {
    display: block;
    width: 100%;
    padding: 4px 10px;
    border-radius: var(--radius-small);
    outline-offset: -2px;
  }
  button:hover {
    background: var(--hover);
  }
  .excerpt {
    display: -webkit-box;
    overflow: hidden;
    color: var(--muted);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--accent-text) 22%, transparent);
    color: var(--text);
  }
</style>
