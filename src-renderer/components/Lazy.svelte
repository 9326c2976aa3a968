<!-- A view whose code is loaded when it is first shown. -->
<script lang="ts">
  import type { Component } from 'svelte';
  import { messageOf } from '../lib/api.ts';
  import Loading from './Loading.svelte';
  import Notice from './Notice.svelte';

  const { load }: { load: () => Promise<{ default: Component }> } = $props();
</script>

{#await load()}
  <Loading />
{:then { default: View }}
  <View />
{:catch error}
  <Notice tone="danger" title="This could not be opened">{messageOf(error)}</Notice>
{/await}
