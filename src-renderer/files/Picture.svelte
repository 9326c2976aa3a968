<script lang="ts">
  import ImageOff from '@lucide/svelte/icons/image-off';
  import Empty from '../components/Empty.svelte';
  import Loading from '../components/Loading.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { path }: { path: string } = $props();
  const picture = new Query(
    () => call('agents.files.picture', { agentId: agent.id, name: path }),
    ['files.changed'],
  );
  const url = $derived(picture.value?.url);
  let damagedUrl = $state<string>();
  const problem = $derived(picture.error ?? (url && url === damagedUrl ? 'Its file is damaged.' : undefined));
</script>

<div>
  {#if problem}
    <Empty icon={ImageOff} title="This picture cannot be shown">{problem}</Empty>
  {:else if url}
    <img src={url} alt={path} onerror={() => (damagedUrl = url)} />
  {:else}
    <Loading />
  {/if}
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
