<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Loaded from '../components/Loaded.svelte';
  import ModelConnected from '../components/ModelConnected.svelte';
  import ModelForm from '../components/ModelForm.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { call, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import ChooseModel from './ChooseModel.svelte';
  import ProviderRow from './ProviderRow.svelte';
  import StandIns from './StandIns.svelte';

  const list = new Query(() => call('models.providers', {}), ['config.changed']);
  const model = $derived(agent.status?.model);
  let dialog = $state<'add' | 'choose'>();
  let connected = $state.raw<Output<'models.connect'>>();
  let notice = $state<string>();
  const onclose = () => (dialog = undefined);

  function onconnected(result: typeof connected) {
    connected = result;
    onclose();
  }

  function onremoved(given: string | undefined) {
    notice = given;
    connected = undefined;
  }
</script>

{#if connected}<div class="stack"><ModelConnected result={connected} /></div>{/if}
<Loaded query={list}>
  {#snippet children({ providers })}
    <Section title="Your agent’s model">
      <div class="card rows">
        <div class="line row">
          <p class={['grow', { muted: !model }]}>{model ?? 'No model is connected yet.'}</p>
          {#if providers.length > 0}
            <Button size="small" onclick={() => (dialog = 'choose')}>Choose a model</Button>
          {:else}
            <Button kind="primary" onclick={() => (dialog = 'add')}>Connect a model</Button>
          {/if}
        </div>
        {#if model}<StandIns />{/if}
      </div>
    </Section>
    {#if providers.length > 0}
      <Section title="Providers">
        <ul class="card rows">
          {#each providers as provider (provider.name)}<ProviderRow {provider} {onremoved} />{/each}
        </ul>
        <div><Button icon={Plus} onclick={() => (dialog = 'add')}>Add a provider</Button></div>
      </Section>
    {/if}
  {/snippet}
</Loaded>
{#if notice}<Notice tone="warning">{worded(notice)}</Notice>{/if}

{#if dialog === 'add'}
  <Dialog title={model ? 'Add a provider' : 'Connect a model'} {onclose}>
    <ModelForm use={!model || !list.value?.providers.length} {onconnected}>
      {#snippet leave()}<Button size="large" onclick={onclose}>Cancel</Button>{/snippet}
    </ModelForm>
  </Dialog>
{:else if dialog === 'choose'}
  <ChooseModel {onconnected} {onclose} />
{/if}

<style>
  .line {
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
</style>
