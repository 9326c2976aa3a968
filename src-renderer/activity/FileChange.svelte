<script lang="ts">
  import type { FileDiff } from '../../src-main/contract/history.ts';
  import Diff from '../components/Diff.svelte';

  const { file, warning }: { file: FileDiff; warning?: string } = $props();
</script>

{#if warning}<p class="warning small">{warning}</p>{/if}
{#if file.note}<p class="small muted">{file.note}</p>{/if}
{#if file.patch || !file.note}<Diff patch={file.patch} />{/if}

<style>
  p {
    padding: 6px 12px;
  }
  .warning {
    color: var(--warning);
  }
</style>
