<script lang="ts">
  import Page from '../components/Page.svelte';
  import Segments from '../components/Segments.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import Facts from './Facts.svelte';
  import Logs from './Logs.svelte';
  import MeaningSwitch from './MeaningSwitch.svelte';
  import MemorySearch from './MemorySearch.svelte';
  import { place } from './place.svelte.ts';
</script>

<Page title="Memory" intro="What your agent knows about you. It is yours to correct.">
  {#snippet actions()}
    <Segments
      label="Part of memory"
      options={[
        { value: 'facts', label: 'Facts' },
        { value: 'logs', label: 'Daily notes' },
        { value: 'search', label: 'Search' },
      ]}
      bind:value={place.view}
    />
  {/snippet}
  {#key agent.id}
    {#if place.view === 'facts'}
      <Facts />
    {:else if place.view === 'logs'}
      <Logs />
    {:else}
      <MemorySearch />
      <MeaningSwitch />
    {/if}
  {/key}
</Page>
