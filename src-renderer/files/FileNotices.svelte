<script lang="ts">
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import Conflict from './Conflict.svelte';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import UntrustedLink from './UntrustedLink.svelte';

  const { buffer }: { buffer: FileBuffer } = $props();
</script>

<div class="notices stack">
  {#if buffer.saveError}
    <Notice tone="danger" title="Not saved; your text is still here">
      {buffer.saveError}
      {#snippet actions()}<Button size="small" onclick={() => buffer.save()}>Try again</Button>{/snippet}
    </Notice>
  {:else if buffer.loadError}
    <Notice tone="danger">{buffer.loadError}</Notice>
    <UntrustedLink path={buffer.path} />
  {/if}
  {#if buffer.draftError && buffer.dirty}
    <Notice tone="warning">
      Save before you close this window: a spare copy of your text could not be kept. {buffer.draftError}
    </Notice>
  {/if}
  {#if buffer.newer}
    <Conflict {buffer} theirs={buffer.newer} />
  {:else if buffer.merged && buffer.dirty}
    <Notice>
      This file was also changed elsewhere. Your text now has both changes, and is not saved yet.
    </Notice>
  {:else if buffer.merged}
    <Notice tone="good">Saved, together with the changes made elsewhere.</Notice>
  {:else if !buffer.exists}
    <Notice>This file does not exist yet. Saving will create it.</Notice>
  {/if}
</div>

<style>
  .notices {
    gap: 8px;
    padding: 12px 12px 0;
  }
  .notices:not(:has(*)) {
    display: none;
  }
</style>
