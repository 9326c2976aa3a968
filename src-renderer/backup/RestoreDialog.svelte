<script lang="ts">
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import MoveDialog from './MoveDialog.svelte';
  import PathField from './PathField.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const agentId = agent.id;
  const places = new Query(() => call('moving.places', { agentId }));
  let source = $state('');
  let token = $state('');
  let to = $derived(places.value?.restoreTo ?? '');
  const takesToken = $derived(/^https?:/i.test(source.trim()));

  async function run() {
    const restored = await call('moving.restore', {
      agentId,
      source,
      to: to || undefined,
      token: takesToken ? token : undefined,
    });
    await agent.refresh();
    return restored;
  }
</script>

<MoveDialog title="Restore from a backup" verb="Restore" {run} {onclose}>
  <PathField label="File or address" kind="open-file" bind:value={source}>
    {#snippet hint()}A file exported from Apus, or the address of a second copy. A workspace’s folder works
      too.{/snippet}
  </PathField>
  {#if takesToken}
    <Field label="Access token" type="password" bind:value={token}>
      {#snippet hint()}If the second copy is online. It is kept in this computer’s keychain.{/snippet}
    </Field>
  {/if}
  <Loaded query={places}>
    {#snippet children({ restoreTo })}
      {#if restoreTo}
        <PathField label="New folder" kind="folder" bind:value={to}>
          {#snippet hint()}Your agent will live here from now on. Its present folder stays as it is.{/snippet}
        </PathField>
      {/if}
    {/snippet}
  </Loaded>
</MoveDialog>
