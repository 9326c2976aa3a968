<!-- The files of the first meeting, as they would be written with the answers so far. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import FileText from '@lucide/svelte/icons/file-text';
  import type { RitualAnswers } from '../../src-main/contract/agents.ts';
  import { validAnswers } from '../../src-main/contract/ritual.ts';
  import Dialog from '../components/Dialog.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { answers }: { answers: RitualAnswers } = $props();
  const known = $derived(validAnswers(answers));
  const preview = new Query(() => call('ritual.preview', { agentId: agent.id, ...known }));
  const rows = $derived([
    { path: 'IDENTITY.md', about: 'Who it is', says: known.name && `${known.name} ${known.emoji ?? ''}` },
    { path: 'SOUL.md', about: 'How it speaks', says: known.vibe },
    { path: 'USER.md', about: 'Who you are', says: known.userName && `Call them ${known.userName}` },
  ]);
  let open = $state<string>();
</script>

<ul class="card rows" aria-label="Its files">
  {#each rows as { path, about, says } (path)}
    <li>
      <button type="button" class="row" title="Read {path}" onclick={() => (open = path)}>
        {#if says}<Check size={15} color="var(--good)" />{:else}<FileText
            size={15}
            color="var(--muted)"
          />{/if}
        {#key says}<span class={['says grow truncate', { muted: !says }]}>{says ?? about}</span>{/key}
        <span class="small muted">{path}</span>
      </button>
    </li>
  {/each}
</ul>

{#if open}
  <Dialog title="{open}, as it will be written" wide onclose={() => (open = undefined)}>
    <Loaded query={preview}>
      {#snippet children({ files })}
        {const file = $derived(files.find(({ path }) => path.toLowerCase() === open?.toLowerCase()))}
        <div class="card"><pre class="verbatim">{file?.content}</pre></div>
      {/snippet}
    </Loaded>
  </Dialog>
{/if}

<style>
  ul {
    flex: none;
  }
  button {
    width: 100%;
    padding: 7px 12px;
    outline-offset: -2px;
  }
  button:hover {
    background: var(--hover);
  }
  .says {
    animation: appear 240ms ease-out;
  }
</style>
