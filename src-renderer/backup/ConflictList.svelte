<script lang="ts">
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import ConflictCard from './ConflictCard.svelte';

  const MAX_SHOWN = 10;
  const query = new Query(
    () => call('remote.conflicts', { agentId: agent.id }),
    ['backup.changed', 'files.changed'],
  );
</script>

<Loaded {query}>
  {#snippet children({ conflicts })}
    {#each conflicts.slice(0, MAX_SHOWN) as conflict (conflict.path)}<ConflictCard {conflict} />{/each}
    {#if conflicts.length > MAX_SHOWN}<p class="muted">
        {conflicts.length - MAX_SHOWN} more follow these.
      </p>{/if}
  {/snippet}
</Loaded>
