<!-- A search box over the agent's memory. A result opens its file at the line, or its conversation. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { MAX_QUERY_CHARS } from '../../src-main/contract/memory.ts';
  import Empty from '../components/Empty.svelte';
  import MemoryResults from './MemoryResults.svelte';
  import { place } from './place.svelte.ts';

  const PAUSE_MS = 150;

  let query = $state(place.typed.trim());
  $effect(() => {
    const next = place.typed.trim();
    const timer = setTimeout(() => (query = next), PAUSE_MS);
    return () => clearTimeout(timer);
  });
</script>

<div class="search">
  <input
    class="input"
    type="search"
    aria-label="Search memory"
    placeholder="Search notes, facts and past conversations"
    maxlength={MAX_QUERY_CHARS}
    bind:value={place.typed}
  />
  {#if query}
    <MemoryResults {query} />
  {:else}
    <Empty icon={Search} title="Find anything your agent remembers">
      Type a few words or a question. Dates work too: “dentist last March”, “what happened yesterday”.
    </Empty>
  {/if}
</div>

<style>
  .search {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
</style>
