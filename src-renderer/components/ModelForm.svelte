<!-- Connects a provider. No key is sent until the user asks, or goes on from key to model. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import {
    presetNames,
    providerOfKey,
    providerPresets,
    type Connection,
    type ProviderPreset,
  } from '../../src-main/contract/models.ts';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import Button from './Button.svelte';
  import Field from './Field.svelte';
  import ModelServers from './ModelServers.svelte';
  import Notice from './Notice.svelte';
  import Segments from './Segments.svelte';

  interface Props {
    /** Whether the agent then thinks with it. */
    use: boolean;
    onconnected: (result: Output<'models.connect'>) => void;
    /** The way out, beside the main button. */
    leave: Snippet;
  }
  const { use, onconnected, leave }: Props = $props();

  const options = presetNames.map((value) => ({ value, label: providerPresets[value].label }));
  const found = new Query(() => call('models.detect', {}));
  const known = new Query(() => call('models.providers', {}));
  const connecting = new Action();

  let provider = $state<ProviderPreset>('anthropic');
  let address = $state('');
  let apiKey = $state('');
  /** Undefined: Apus chooses. */
  let model = $state<string>();
  let offered = $state.raw<Output<'models.list'>>();
  let listing = $state.raw(new Action());
  let trying = $state<string>();
  const preset = $derived(providerPresets[provider]);

  /** Another server must not take the place of one that is connected. */
  function nameOfServer(): string {
    const host = URL.parse(address)?.host;
    const isFree = (name: string) =>
      !known.value?.providers.some((each) => each.name === name && each.host !== host);
    let name: string = provider;
    for (let number = 2; !isFree(name); number++) name = `${provider}${number}`;
    return name;
  }

  const connection = (): Connection => ({
    provider: preset.keyPage ? provider : nameOfServer(),
    // Always given, since the config may send a provider of this name somewhere else.
    baseUrl: preset.keyPage ? preset.baseUrl : address,
    apiKey: apiKey.trim() || undefined,
  });

  function forgetModels() {
    offered = undefined;
    listing = new Action();
  }

  function choose(next: ProviderPreset) {
    provider = next;
    const running = found.value?.servers.find((server) => server.provider === next);
    address = running?.baseUrl ?? (next === 'local' ? '' : providerPresets[next].baseUrl);
    // One provider's key must never be sent to another.
    apiKey = '';
    model &&= '';
    connecting.error = undefined;
    forgetModels();
  }

  function enterKey(key: string) {
    const maker = providerOfKey(key);
    if (preset.keyPage && maker && maker !== provider) choose(maker);
    apiKey = key;
    forgetModels();
  }

  // Not on leaving the key field: that may be a click on the provider that the key really belongs to.
  function offerModels() {
    if (offered || listing.error || !(preset.keyPage ? apiKey : address).trim()) return;
    const request = listing;
    void request.run(async () => {
      const answer = await call('models.list', connection());
      if (request === listing) offered = answer;
    });
  }

  function connect(to: Connection, named: string | undefined, by: string) {
    void connecting.run(async () => {
      trying = by;
      const result = await call('models.connect', { ...to, agentId: agent.id, model: named, use });
      await agent.refresh();
      onconnected(result);
    });
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    connect(connection(), model?.trim() || undefined, 'form');
  }
</script>

<!-- The user may have left to start a server, or to download a model. -->
<svelte:window onfocus={found.refresh} />

<form class="stack" onsubmit={submit}>
  {#if found.value?.servers.length}
    <ModelServers
      servers={found.value.servers}
      trying={connecting.busy ? trying : undefined}
      onchoose={({ provider, baseUrl, suggested }) => connect({ provider, baseUrl }, suggested, provider)}
    />
  {/if}
  <Segments label="Provider" {options} bind:value={() => provider, choose} />
  {#if !preset.keyPage}
    <Field label="Address" required placeholder="http://…" bind:value={address} oninput={forgetModels}>
      {#snippet hint()}
        Where {provider === 'local' ? 'the server' : preset.label} runs, on this computer or elsewhere.
      {/snippet}
    </Field>
  {/if}
  <Field
    label="API key"
    type="password"
    placeholder={preset.keyPage ? 'Paste your key' : 'Only if your server asks for one'}
    bind:value={() => apiKey, enterKey}
  >
    {#snippet hint()}
      {#if preset.keyPage}
        A key is a password for your {preset.label} account, which pays for what your agent uses.
      {/if}
      It is kept in this computer’s keychain.
      {#if preset.keyPage}<a href={preset.keyPage} target="_blank" rel="noreferrer">Get a key</a>{/if}
    {/snippet}
  </Field>
  {#if model !== undefined}
    <Field
      label="Model"
      placeholder={offered?.suggested ?? 'Type a name, or pick from the list'}
      suggestions={offered && [...new Set(offered.models)]}
      onfocus={offerModels}
      bind:value={model}
      {@attach (input) => untrack(() => input.focus())}
    >
      {#snippet hint()}{listing.error ?? 'If you leave it empty, Apus chooses.'}{/snippet}
    </Field>
  {:else}
    <p class="small muted">
      Apus picks a good everyday model.
      <button type="button" class="link" onclick={() => (model = '')}>Choose one myself</button>
    </p>
  {/if}
  {#if connecting.error}<Notice tone="danger">{connecting.error}</Notice>{/if}
  <footer class="row">
    <span class="grow small muted" role="status">{connecting.busy ? 'Sending a test message…' : ''}</span>
    {@render leave()}
    <Button type="submit" kind="primary" size="large" busy={connecting.busy && trying === 'form'}>
      Connect
    </Button>
  </footer>
</form>

<style>
  form {
    gap: 14px;
  }
  /* Those that take a key on one line, and the user's own servers on the next. */
  form > :global([role='radiogroup']) {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
  }
  form > :global([role='radiogroup'] > :last-child) {
    grid-column: span 2;
  }
  a {
    white-space: nowrap;
  }
  .link {
    color: var(--accent-text);
    text-decoration: underline;
    text-underline-offset: 2px;
  }
</style>
