<!-- Shown only if the history says that the turn changed files, whatever the reply claims. -->
<script lang="ts">
  import Undo from '@lucide/svelte/icons/undo-2';
  import { FLAG_MEANING } from '../../src-main/contract/history-words.ts';
  import FileChange from '../activity/FileChange.svelte';
  import UndoTurn from '../activity/UndoTurn.svelte';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Fold from '../components/Fold.svelte';
  import Notice from '../components/Notice.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const props: { turnId: string } = $props();
  const turnId = $derived(props.turnId);
  /** A short diff of a single file is shown without being asked for. */
  const SHORT_LINES = 12;
  const PAGE_SIZE = 50;
  let limit = $state(5);
  const changes = new Query(() => call('history.ofTurn', { agentId: agent.id, turnId, limit }));
  let confirming = $state(false);
</script>

{#if changes.error}
  <Notice tone="warning">What this reply changed cannot be shown. {changes.error}</Notice>
{:else if changes.value?.total}
  {const { files, total, isUndone } = $derived(changes.value)}
  <div class="card rows" role="group" aria-label="Changes">
    <div class="head row">
      <strong class="grow">Changed {count(total, 'file')}</strong>
      {#if isUndone}<Badge>Changes undone</Badge>{:else}
        <Button kind="quiet" size="small" icon={Undo} onclick={() => (confirming = true)}>
          Undo these changes
        </Button>
      {/if}
    </div>
    {#each files as file (file.path)}
      {const lines = $derived(file.patch.split('\n'))}
      {const added = $derived(lines.filter((line) => line.startsWith('+')).length)}
      {const removed = $derived(lines.filter((line) => line.startsWith('-')).length)}
      <div>
        <Fold startsOpen={total === 1 && !isUndone && lines.length <= SHORT_LINES}>
          {#snippet summary()}
            <span class="grow truncate">{file.path} <span class="muted">{file.kind}</span></span>
            {#if file.flagged}<Badge tone="warning">Check this</Badge>{/if}
            {#if added}<span class="added small" title="{count(added, 'line')} added">+{added}</span>{/if}
            {#if removed}<span class="removed small" title="{count(removed, 'line')} removed">
                −{removed}
              </span>{/if}
          {/snippet}
          <FileChange {file} warning={file.flagged ? FLAG_MEANING : undefined} />
        </Fold>
      </div>
    {/each}
    {#if total > files.length}
      <div>
        <Button kind="quiet" onclick={() => (limit += PAGE_SIZE)}>
          {count(total - files.length, 'more file')}
        </Button>
      </div>
    {/if}
  </div>
{/if}
{#if confirming}<UndoTurn {turnId} onundone={changes.refresh} onclose={() => (confirming = false)} />{/if}

<style>
  .card {
    --fold-height: 34px;
  }
  .head {
    height: 36px;
    padding: 0 5px 0 12px;
  }
  .added {
    color: var(--good);
  }
  .removed {
    color: var(--danger);
  }
</style>
