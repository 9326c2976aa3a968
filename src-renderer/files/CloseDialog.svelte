<script lang="ts">
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import type { Tabs } from './tabs.svelte.ts';
  import { nameOf } from './tree.ts';

  const { buffer, tabs, onclose }: { buffer: FileBuffer; tabs: Tabs; onclose: () => void } = $props();

  async function save() {
    const saved = buffer;
    await saved.save();
    // The tab shows why it could not be saved.
    if (saved.dirty) tabs.show(saved);
    else tabs.close(saved);
    onclose();
  }
</script>

<Dialog title="Save {nameOf(buffer.path)} before closing it?" {onclose}>
  <p>It has changes that are not saved.</p>
  <footer class="row">
    <Button kind="danger" onclick={() => (tabs.close(buffer), onclose())}>Discard them</Button>
    <span class="grow"></span>
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" data-first busy={buffer.saving} onclick={save}>Save and close</Button>
  </footer>
</Dialog>

<style>
  footer {
    gap: 8px;
    margin-top: 18px;
  }
</style>
