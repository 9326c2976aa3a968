<script lang="ts">
  import PathField from '../backup/PathField.svelte';
  import Confirm from '../components/Confirm.svelte';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { onclose }: { onclose: () => void } = $props();
  let workspace = $state(agent.workspace);

  async function choose() {
    await call('agents.chooseWorkspace', { agentId: agent.id, workspace });
    await agent.refresh();
  }
</script>

<Confirm title="Use another folder" verb="Use it" onconfirm={choose} {onclose}>
  <PathField label="Folder" kind="folder" bind:value={workspace}>
    {#snippet hint()}
      No file is moved or deleted. If the folder holds an agent, that one is used; if not, a new one starts
      there.
    {/snippet}
  </PathField>
</Confirm>
