<script lang="ts">
  import Button from '../components/Button.svelte';
  import ConfigEditor from '../doctor/ConfigEditor.svelte';
  import { inApp } from '../lib/api.ts';
  import DesktopSwitch from './DesktopSwitch.svelte';

  let isEditing = $state(false);
</script>

{#if inApp}
  <div class="stack">
    <DesktopSwitch name="openAtLogin" />
    <DesktopSwitch name="notifications" />
  </div>
{/if}
<div class="card row">
  <div class="grow">
    <strong>The settings file</strong>
    <p class="muted">Every setting as text, with some that these pages do not show.</p>
  </div>
  <Button size="small" label="Open the settings file" onclick={() => (isEditing = true)}>Open</Button>
</div>
{#if isEditing}<ConfigEditor onclose={() => (isEditing = false)} />{/if}

<style>
  .card {
    gap: 16px;
    padding: 12px 16px;
  }
</style>
