<script lang="ts">
  import FileX from '@lucide/svelte/icons/file-x';
  import Empty from '../components/Empty.svelte';
  import { currentContext } from '../context/current-context.ts';
  import WayOut from '../context/WayOut.svelte';
  import type { FileBuffer } from './file-buffer.svelte.ts';

  const { buffer }: { buffer: FileBuffer } = $props();
  const context = currentContext();
  const link = $derived(
    context.value?.files.find(({ path, linkTarget }) => linkTarget && path === buffer.path),
  );
</script>

<Empty icon={FileX} title="This file cannot be opened here">{buffer.loadError}</Empty>
{#if link}<div><WayOut file={link} /></div>{/if}

<style>
  div {
    padding: 12px;
  }
</style>
