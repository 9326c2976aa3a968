<script lang="ts">
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import MoveDialog from './MoveDialog.svelte';
  import PathField from './PathField.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const places = new Query(() => call('moving.places', { agentId: agent.id }));
  let file = $derived(places.value?.exportFile ?? '');
  /** The system's chooser has already asked about replacing this one. */
  let chosen = $state<string>();
  let conversations = $state(false);
  let config = $state(false);

  const run = () =>
    call('moving.export', { agentId: agent.id, file, conversations, config, replace: file === chosen });
</script>

<MoveDialog title="Export your agent" verb="Export" {run} {onclose}>
  <p class="muted">One file with the workspace and its history. Keys and passwords are left out.</p>
  <PathField label="Save as" kind="save-file" bind:value={file} onchoose={(path) => (chosen = path)} />
  <label class="row"><input type="checkbox" bind:checked={conversations} />Include conversations</label>
  <label class="row"><input type="checkbox" bind:checked={config} />Include settings</label>
</MoveDialog>
