<script lang="ts">
  import type { SearchHit } from '../../src-main/contract/chat.ts';
  import ListItem from '../components/ListItem.svelte';
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { Latest } from '../files/latest.svelte.ts';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';

  interface Props {
    query: string;
    current?: string;
    onchoose: (hit: SearchHit) => void;
  }
  const { query, current, onchoose }: Props = $props();
  const PAUSE_MS = 150;
  /** Those of bold text and code. The stars in 2**8 are neither. */
  const MARKS = /(?<!\w)\*\*|\*\*(?!\w)|`/g;
  // A search may read every message, so quick keys must not start one each.
  const found = new Latest(
    () => query,
    (query) => call('sessions.search', { agentId: agent.id, query, limit: 50 }),
    () => PAUSE_MS,
  );
</script>

{#if found.error}
  <Notice tone="danger">{found.error}</Notice>
{:else if !found.answer}
  <Loading label="Searching" />
{:else}
  <ul aria-label="Search results">
    {#each found.answer.value.results as hit (hit.turnId)}
      <ListItem
        title={hit.title}
        detail={hit.text.replace(MARKS, '')}
        isExcerpt
        current={hit.turnId === current}
        onclick={() => onchoose(hit)}
      />
    {:else}
      <li class="none small muted">No message has all of those words.</li>
    {/each}
  </ul>
{/if}

<style>
  .none {
    padding: 8px 10px;
  }
</style>
