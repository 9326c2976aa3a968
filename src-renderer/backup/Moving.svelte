<script lang="ts">
  import Button from '../components/Button.svelte';
  import Section from '../components/Section.svelte';
  import ExportDialog from './ExportDialog.svelte';
  import { openRestore } from './open-restore.ts';

  let exporting = $state(false);
</script>

<Section title="Moving">
  <ul class="card rows">
    <li class="row">
      <div class="grow">
        <p>Take your agent to another computer</p>
        <p class="small muted">Saves it as one file, without keys or passwords.</p>
      </div>
      <Button onclick={() => (exporting = true)}>Export…</Button>
    </li>
    <li class="row">
      <div class="grow">
        <p>Bring an agent back</p>
        <p class="small muted">
          From an exported file, or from its second copy. Nothing here is overwritten.
        </p>
      </div>
      <Button onclick={openRestore}>Restore…</Button>
    </li>
  </ul>
</Section>

{#if exporting}<ExportDialog onclose={() => (exporting = false)} />{/if}

<style>
  li {
    padding: 10px 14px;
  }
</style>
