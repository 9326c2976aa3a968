<script lang="ts">
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { path }: { path: string } = $props();
  const picture = new Query(
    () => call('agents.files.picture', { agentId: agent.id, name: path }),
    ['files.changed'],
  );
</script>

<div>
  <Loaded query={picture}>
    {#snippet children({ url })}<img src={url} alt={path} />{/snippet}
  </Loaded>
</div>

<style>
  div {
    display: grid;
    flex: 1;
    grid-template: 100% / 100%;
    place-items: center;
    min-height: 0;
    padding: 24px;
    background: var(--sunken);
  }
  img {
    max-width: 100%;
    max-height: 100%;
  }
</style>
