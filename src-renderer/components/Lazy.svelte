<!-- A view whose code is loaded when it is first shown. -->
<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import type { Component } from 'svelte';
  import { messageOf } from '../lib/api.ts';
  import Button from './Button.svelte';
  import Empty from './Empty.svelte';
  import Loading from './Loading.svelte';

  const { load }: { load: () => Promise<{ default: Component }> } = $props();
</script>

{#await load()}
  <Loading />
{:then { default: View }}
  <View />
{:catch error}
  <Empty icon={CircleAlert} title="This could not be opened">
    Apus may have been updated or stopped meanwhile. ({messageOf(error)})
    <!-- A page never asks again for a script that has failed. -->
    {#snippet action()}<Button onclick={() => location.reload()}>Reload</Button>{/snippet}
  </Empty>
{/await}
