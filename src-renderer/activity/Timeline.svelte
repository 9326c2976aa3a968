<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import { UNDO_LIMITS } from '../../src-main/contract/history-words.ts';
  import type { Author } from '../../src-main/contract/history.ts';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import More from '../components/More.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { nowMs } from '../state/clock.ts';
  import { authors } from './authors.ts';
  import Batch from './Batch.svelte';
  import ChangeRow from './ChangeRow.svelte';
  import { byDayAndBatch, dayTitle } from './timeline.ts';

  const PAGE_SIZE = 100;
  const MAX_CHANGES = 10_000;
  let author = $state<Author | ''>('');
  let search = $state('');
  let limit = $state(PAGE_SIZE);

  // The whole list is asked for again, so that new changes cannot open a gap between pages.
  async function load() {
    const agentId = agent.id;
    const filter = { author: author || undefined, search: search.trim(), limit };
    const { changes } = await call('history.list', { agentId, ...filter });
    const turnIds = [...new Set(changes.flatMap(({ turnId }) => turnId ?? []))];
    const { turns } = await call('sessions.ofTurns', { agentId, turnIds });
    return { changes, places: new Map(turns.map((turn) => [turn.turnId, turn])) };
  }
  const history = new Query(load, ['files.changed', 'review.changed']);
</script>

<section class="stack" aria-label="History">
  <div class="filters row" oninput={() => (limit = PAGE_SIZE)}>
    <h2 class="grow">History</h2>
    <input
      class="input"
      type="search"
      aria-label="Find a file"
      placeholder="Find a file"
      maxlength={500}
      bind:value={search}
    />
    <select class="input" aria-label="Changed by" bind:value={author}>
      <option value="">By anyone</option>
      {#each Object.entries(authors) as [value, { name }] (value)}<option {value}>{name}</option>{/each}
    </select>
  </div>
  <Loaded query={history}>
    {#snippet children({ changes, places })}
      {#each byDayAndBatch(changes) as { date, batches } (date)}
        <h3 class="small muted">{dayTitle(date, nowMs())}</h3>
        <ul class="card rows">
          {#each batches as [key, batch] (key)}
            {#if batch.length === 1 && batch[0] && !places.has(key)}
              <ChangeRow change={batch[0]} onundone={history.refresh} />
            {:else}
              <Batch changes={batch} place={places.get(key)} onundone={history.refresh} />
            {/if}
          {/each}
        </ul>
      {:else}
        <div class="card">
          {#if author || search.trim()}
            <Empty icon={Activity} title="No such change">Try another name, or show changes by anyone.</Empty>
          {:else}
            <Empty icon={Activity} title="No changes yet">
              Edit a file or ask your agent to, and it shows up here.
            </Empty>
          {/if}
        </div>
      {/each}
      {#if changes.length === limit && limit < MAX_CHANGES}
        <More
          label="Show earlier changes"
          shown={limit}
          onmore={() => (limit = Math.min(limit * 2, MAX_CHANGES))}
        />
      {/if}
    {/snippet}
  </Loaded>
  <details class="small muted">
    <summary>How far back can I go?</summary>
    <p>{UNDO_LIMITS}</p>
  </details>
</section>

<style>
  .filters {
    gap: 6px;
  }
  .input {
    width: 170px;
    height: var(--control-height);
  }
  h3 {
    margin-bottom: -6px;
    font-weight: 500;
  }
</style>
