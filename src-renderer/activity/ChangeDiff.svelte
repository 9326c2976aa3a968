<script lang="ts">
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import FileChange from './FileChange.svelte';

  const props: { id: number; warning?: string } = $props();
  // Derived, so that a refreshed list with the same change in it does not ask again.
  const id = $derived(props.id);
  const diff = new Query(() => call('history.diff', { agentId: agent.id, id }));
</script>

<Loaded query={diff}>
  {#snippet children(file)}<FileChange {file} warning={props.warning} />{/snippet}
</Loaded>
