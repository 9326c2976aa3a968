<!-- Shows nothing unless the file is a link that waits to be trusted. -->
<script lang="ts">
  import { currentContext } from '../context/current-context.ts';
  import WayOut from '../context/WayOut.svelte';

  const { path }: { path: string } = $props();
  const context = currentContext();
  const link = $derived(context.value?.files.find((file) => file.linkTarget && file.path === path));
</script>

{#if link}<WayOut file={link} />{/if}
