<script lang="ts">
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import { describeOutsideEdit } from '../../src-main/contract/history-words.ts';
  import type { Review } from '../../src-main/contract/history.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Notice from '../components/Notice.svelte';
  import Time from '../components/Time.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import ReviewCard from './ReviewCard.svelte';

  const { review, ondecided }: { review: Review; ondecided: () => Promise<unknown> } = $props();
  const edits = $derived(review.outsideEdits);
  const MAX_SHOWN = 20;
  // The ids are fixed when the question is asked, so that an edit which arrives meanwhile is not answered unseen.
  let asking = $state.raw<{ ids: number[]; approve: boolean }>();
  const ask = (approve: boolean) => (asking = { ids: edits.map(({ id }) => id), approve });
  const ids = $derived(asking?.ids ?? []);
  const approve = $derived(asking?.approve ?? false);
  const verb = $derived(approve ? 'Accept' : 'Restore');
</script>

{#if edits.length > 1}
  <Notice tone="warning">
    {count(edits.length, 'file')} changed outside Apus.
    {#if edits.length > MAX_SHOWN}The newest {MAX_SHOWN} are shown.{/if}
    {#snippet actions()}
      <Button size="small" onclick={() => ask(false)}>Restore all</Button>
      <Button size="small" onclick={() => ask(true)}>Accept all</Button>
    {/snippet}
  </Notice>
{/if}
{#each edits.slice(0, MAX_SHOWN) as edit (edit.id)}
  <ReviewCard
    id={edit.id}
    label="Outside edit"
    title={describeOutsideEdit(edit)}
    files={edit.files}
    yes="Accept"
    no="Restore"
    {ondecided}
  >
    {#snippet icon()}<span class="icon"><ShieldAlert size={22} /></span>{/snippet}
    Seen <Time at={edit.at} />.
    {review.mode === 'enforce' ? `${agent.name} is paused until you answer.` : 'It is in effect now.'}
    If it was you, accept it.
  </ReviewCard>
{/each}
{#if asking}
  <Confirm
    title="{verb} {count(ids.length, 'file')}?"
    verb="{verb} them"
    risky={approve}
    onconfirm={() => call('review.decideMany', { agentId: agent.id, ids, approve }).finally(ondecided)}
    onclose={() => (asking = undefined)}
  >
    <p>
      {approve
        ? 'They stay as they are now.'
        : 'They go back to how they were. The edits stay in the history.'}
    </p>
  </Confirm>
{/if}

<style>
  .icon {
    display: flex;
    padding: 5px;
    color: var(--warning);
  }
</style>
