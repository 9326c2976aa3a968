<script lang="ts">
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { FLAG_MEANING } from '../../src-main/contract/history-words.ts';
  import type { Change } from '../../src-main/contract/history.ts';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Fold from '../components/Fold.svelte';
  import { call } from '../lib/api.ts';
  import { fullTime, timeOfDay } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { authors } from './authors.ts';
  import ChangeDiff from './ChangeDiff.svelte';

  interface Props {
    change: Change;
    /** Its author is named above it. */
    isInBatch?: boolean;
    onundone: () => Promise<unknown>;
  }
  const { change, isInBatch = false, onundone }: Props = $props();

  const effects: Record<Change['kind'], string> = {
    created: 'will be deleted',
    edited: 'will lose this edit',
    deleted: 'will be brought back',
  };
  let asking = $state<'undo' | 'restore'>();
  const onclose = () => (asking = undefined);

  async function run(procedure: 'history.undo' | 'history.restore') {
    await call(procedure, { agentId: agent.id, id: change.id });
    await onundone();
  }
</script>

<li>
  <Fold>
    {#snippet summary()}
      <span class="grow truncate">
        {#if !isInBatch}{authors[change.author].name}{/if}
        <span class={['muted', { isInBatch }]}>{change.kind}</span>
        <span class="path">{change.path}</span>
      </span>
      {#if change.flagged}<Badge tone="warning">Check this</Badge>{/if}
      <time class="small muted" datetime={change.at} title={fullTime(change.at)}>{timeOfDay(change.at)}</time>
    {/snippet}
    {#snippet beside()}
      <Button kind="quiet" size="small" icon={Undo2} onclick={() => (asking = 'undo')}>Undo</Button>
    {/snippet}
    <ChangeDiff id={change.id} warning={change.flagged ? FLAG_MEANING : undefined} />
    {#if change.kind !== 'deleted'}
      <div class="actions row">
        <Button kind="quiet" size="small" onclick={() => navigation.openFile({ path: change.path })}>
          Open the file
        </Button>
        <Button size="small" onclick={() => (asking = 'restore')}>Restore this version</Button>
      </div>
    {/if}
  </Fold>
  {#if asking === 'undo'}
    <Confirm title="Undo this change?" verb="Undo change" onconfirm={() => run('history.undo')} {onclose}>
      <p>
        <strong>{change.path}</strong>
        {effects[change.kind]}. The undo goes into the history too, so you can take it back.
      </p>
    </Confirm>
  {:else if asking === 'restore'}
    <Confirm
      title="Restore this version?"
      verb="Restore version"
      onconfirm={() => run('history.restore')}
      {onclose}
    >
      <p>
        <strong>{change.path}</strong> goes back to how it was on {fullTime(change.at)}, just after this
        change. What it holds now stays in the history.
      </p>
    </Confirm>
  {/if}
</li>

<style>
  .path {
    font-weight: 500;
  }
  .isInBatch {
    text-transform: capitalize;
  }
  .actions {
    justify-content: flex-end;
    gap: 6px;
    padding: 8px 10px;
  }
</style>
