<!-- Says where the conversation's tools work, and lets the owner choose. -->
<script lang="ts">
  import Folder from '@lucide/svelte/icons/folder';
  import Notice from '../components/Notice.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import ChoiceButton from './ChoiceButton.svelte';
  import FolderPicker from './FolderPicker.svelte';

  const { sessionKey }: { sessionKey: string } = $props();
  const now = new Query(() => call('sessions.folder', { agentId: agent.id, sessionKey }), ['config.changed']);
  const label = $derived.by(() => {
    if (now.value?.problem) return 'Choose a folder';
    return `Works in ${now.value?.isWorkspace ? 'its workspace' : now.value?.folder.split(/[\\/]/).at(-1)}`;
  });
  let choosing = $state(false);

  async function choose(folder: string | null) {
    await call('sessions.setFolder', { agentId: agent.id, sessionKey, folder });
    await now.refresh();
  }
</script>

{#if now.value?.problem ?? now.error}<div class="problem">
    <Notice tone="warning">{now.value?.problem ?? now.error}</Notice>
  </div>{/if}
{#if now.value}<ChoiceButton
    icon={Folder}
    title={now.value.folder}
    text={label}
    onclick={() => (choosing = true)}
  />{/if}
{#if choosing}
  <FolderPicker
    start={now.value?.isWorkspace || now.value?.problem ? undefined : now.value?.folder}
    canReset={now.value?.isChosen ?? false}
    onchoose={choose}
    onclose={() => (choosing = false)}
  />
{/if}

<style>
  .problem {
    width: 100%;
  }
</style>
