<script lang="ts">
  import { untrack } from 'svelte';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import Segments from '../components/Segments.svelte';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import PathField from './PathField.svelte';

  const {
    address,
    onconnected,
    onclose,
  }: { address?: string; onconnected: () => void; onclose: () => void } = $props();

  type Place = 'github' | 'gitlab' | 'folder' | 'existing';
  const places: { value: Place; label: string }[] = [
    { value: 'github', label: 'GitHub' },
    { value: 'gitlab', label: 'GitLab' },
    { value: 'folder', label: 'A folder' },
    { value: 'existing', label: 'I have one' },
  ];
  const forges = {
    github: {
      title: 'GitHub',
      tokenPage: 'https://github.com/settings/tokens/new?scopes=repo&description=Apus',
    },
    gitlab: {
      title: 'GitLab',
      tokenPage: 'https://gitlab.com/-/user_settings/personal_access_tokens?name=Apus&scopes=api',
    },
  };

  let place = $state<Place>(untrack(() => (address ? 'existing' : 'github')));
  let url = $state(untrack(() => address ?? ''));
  let token = $state('');
  let name = $state('apus-workspace');
  let apiUrl = $state('');
  const needsToken = $derived(place === 'existing' && /^https?:/i.test(url.trim()));

  async function connect() {
    const agentId = agent.id;
    if (place === 'github' || place === 'gitlab')
      await call('remote.create', { agentId, forge: place, name, token, apiUrl: apiUrl.trim() || undefined });
    else await call('remote.connect', { agentId, url, token: needsToken ? token : undefined });
    onconnected();
  }
</script>

{#snippet tokenField(required: boolean)}
  <Field label="Access token" type="password" {required} bind:value={token}>
    {#snippet hint()}A password made just for Apus. It is kept in this computer's keychain.{/snippet}
  </Field>
{/snippet}

<Confirm title="Add a second copy" verb="Connect" onconfirm={connect} {onclose}>
  <Segments label="Where to keep it" options={places} bind:value={place} />
  {#if place === 'github' || place === 'gitlab'}
    {const { title, tokenPage } = $derived(forges[place])}
    <p>{title} stores files online, free of charge. Apus makes a private place there, in your account.</p>
    <ol>
      <li>
        <a href={tokenPage} target="_blank" rel="noreferrer">Open {title}'s token page</a>, and sign in or
        sign up.
      </li>
      <li>Choose when the token ends, and create it.</li>
      <li>Copy it, and paste it here.</li>
    </ol>
    {@render tokenField(true)}
    <details>
      <summary class="small muted">Another name, or your own server</summary>
      <div class="stack">
        <Field label="Name" bind:value={name} />
        <Field
          label="API address"
          placeholder="https://git.example.com/api/v{place === 'github' ? 3 : 4}"
          bind:value={apiUrl}
        />
      </div>
    </details>
  {:else if place === 'folder'}
    <p>
      Use an empty folder on another disk, such as a USB or network drive. Apus makes it if it is not there.
    </p>
    <PathField
      label="Folder"
      kind="folder"
      placeholder="Its full path"
      pattern="\s*([~\/\\]|[A-Za-z]:).*"
      bind:value={url}
    />
  {:else}
    <p>To get the agent from your other computer, enter the address shown on its Backup screen.</p>
    <Field label="Address" required placeholder="https://github.com/you/apus-workspace.git" bind:value={url}>
      {#snippet hint()}A web address, an SSH address or a folder. One that anyone can read is refused.{/snippet}
    </Field>
    {#if needsToken}{@render tokenField(false)}{/if}
  {/if}
</Confirm>

<style>
  ol {
    margin: 0;
    padding-left: 20px;
    list-style: decimal;
  }
  details .stack {
    margin-top: 10px;
  }
</style>
