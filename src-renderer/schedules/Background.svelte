<script lang="ts">
  import Loaded from '../components/Loaded.svelte';
  import Section from '../components/Section.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import BackgroundRow from './BackgroundRow.svelte';

  const status = new Query(
    () => call('background.status', { agentId: agent.id }),
    ['background.changed', 'config.changed', 'files.changed'],
  );
</script>

<Section title="In the background">
  <Loaded query={status}>
    {#snippet children({ runs })}
      <ul class="card rows">
        {#each runs as each (`${agent.id} ${each.run}`)}
          <BackgroundRow status={each} onchange={status.refresh} />
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Section>
