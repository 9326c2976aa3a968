<script lang="ts">
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { availableModels } from './available-models.ts';

  const {
    onconnected,
    onclose,
  }: { onconnected: (result: Output<'models.connect'>) => void; onclose: () => void } = $props();
  const available = new Query(availableModels);
  let name = $state('');

  async function choose() {
    const [provider = '', ...rest] = name.trim().split('/');
    if (rest.length === 0) throw new Error('Pick one from the list, or write it as provider/model.');
    onconnected(await call('models.connect', { agentId: agent.id, provider, model: rest.join('/') }));
  }
</script>

<Confirm title="Choose a model" verb="Test and use" onconfirm={choose} {onclose}>
  <Field
    label="Model"
    required
    placeholder="Click to see the list"
    suggestions={available.value}
    bind:value={name}
  >
    {#snippet hint()}
      {#if !available.value}
        Asking your providers…
      {:else if available.value.length === 0}
        No provider gave a list. You can still type a name, as provider/model.
      {:else}
        It is used only if it answers a test message.
      {/if}
    {/snippet}
  </Field>
</Confirm>
