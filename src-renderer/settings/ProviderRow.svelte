<!-- One provider. The window is told where its key is, and never what it is. -->
<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Trash from '@lucide/svelte/icons/trash';
  import { keyPlaces, type ConnectedProvider } from '../../src-main/contract/models.ts';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import ModelConnected from '../components/ModelConnected.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { provider, onremoved }: { provider: ConnectedProvider; onremoved: (notice?: string) => void } =
    $props();
  const { name, label, host, key, usedBy } = $derived(provider);
  const keyVerb = $derived(key === 'none' || key === 'missing' ? 'Add key' : 'Replace key');
  const users = $derived(agent.all.length > 1 ? usedBy.join(' and ') : 'your agent');
  const testing = new Action();
  let result = $state.raw<Output<'models.test'>>();
  let dialog = $state<'key' | 'remove'>();
  let apiKey = $state('');

  function onclose() {
    dialog = undefined;
    apiKey = '';
  }

  const test = () =>
    testing.run(async () => {
      result = undefined;
      result = await call('models.test', { provider: name });
    });

  async function replaceKey() {
    result = await call('models.connect', { agentId: agent.id, provider: name, apiKey, use: false });
    testing.error = undefined;
  }

  const remove = async () => onremoved((await call('models.remove', { provider: name })).notice);
</script>

<li class="stack" aria-label={label}>
  <div class="row">
    <div class="grow">
      <p class="row">
        <strong>{label}</strong>
        {#if key === 'missing'}<Badge tone="warning">No key</Badge>{:else if usedBy.length > 0}<Badge
            tone="good"
          >
            In use
          </Badge>{/if}
      </p>
      {#if host}<p class="small muted">{host}</p>{/if}
    </div>
    <Button size="small" busy={testing.busy} onclick={test}>Test</Button>
    <Button size="small" onclick={() => (dialog = 'key')}>{keyVerb}</Button>
    <Button kind="quiet" size="small" icon={Trash} label="Remove" onclick={() => (dialog = 'remove')} />
  </div>
  <p class="key row small muted"><KeyRound size={13} />{keyPlaces[key]}</p>
  {#if testing.error}
    <Notice tone="danger" title="It does not work">{testing.error}</Notice>
  {:else if result}
    <ModelConnected {result} />
  {/if}
  {#if dialog === 'key'}
    <Confirm title="{keyVerb}: {label}" verb="Test and save" onconfirm={replaceKey} {onclose}>
      <Field label="New key" type="password" required pattern=".*\S.*" bind:value={apiKey}>
        {#snippet hint()}It is saved to this computer’s keychain only if it works.{/snippet}
      </Field>
    </Confirm>
  {:else if dialog === 'remove'}
    <Confirm title="Remove {label}?" verb="Remove" danger onconfirm={remove} {onclose}>
      <p>
        Apus forgets it, and deletes any key that you gave for it here.
        {#if usedBy.length > 0}It is used by {users}, which will need a stand-in or another model to answer.{/if}
      </p>
    </Confirm>
  {/if}
</li>

<style>
  li {
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
  .key {
    gap: 6px;
    margin-top: -8px;
  }
</style>
