<script lang="ts">
  import { waitingEvents } from '../../src-main/contract/waiting-events.ts';
  import Badge from '../components/Badge.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const all = new Query(() => call('waiting.list', {}), waitingEvents);
  const waiting = $derived(
    all.value?.waiting.reduce((sum, { agentId, count }) => sum + (agentId === agent.id ? count : 0), 0),
  );
</script>

{#if waiting}
  <Badge tone="accent">{waiting}<span class="visually-hidden">&nbsp;waiting</span></Badge>
{/if}
