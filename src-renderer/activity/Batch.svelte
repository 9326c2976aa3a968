<!-- Changes that were made together, under a line that says by whom and why. -->
<script lang="ts">
  import type { TurnPlace } from '../../src-main/contract/chat.ts';
  import type { Change } from '../../src-main/contract/history.ts';
  import Button from '../components/Button.svelte';
  import { count } from '../lib/format.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { authors } from './authors.ts';
  import ChangeRow from './ChangeRow.svelte';
  import UndoTurn from './UndoTurn.svelte';

  interface Props {
    changes: Change[];
    place: TurnPlace | undefined;
    onundone: () => Promise<unknown>;
  }
  const { changes, place, onundone }: Props = $props();
  const PAGE_SIZE = 100;
  const first = $derived(changes[0]);
  const files = $derived(new Set(changes.map(({ path }) => path)).size);
  let shown = $state(4);
  let confirming = $state(false);
</script>

{#if first}
  {const author = $derived(authors[first.author])}
  <li>
    <div class="head row">
      <span class="icon muted"><author.icon size={15} /></span>
      <span class="who">{author.name} <span class="muted">changed {count(files, 'file')}</span></span>
      {#if place}
        <button
          type="button"
          class="why truncate muted"
          title="Open this conversation"
          onclick={() => navigation.openConversation(place.sessionKey, place.turnId)}
        >
          “{place.text}”
        </button>
      {/if}
      <span class="grow"></span>
      {#if first.turnId && changes.length > 1}
        <Button kind="quiet" size="small" onclick={() => (confirming = true)}>Undo all</Button>
      {/if}
    </div>
    <ul>
      {#each changes.slice(0, shown) as change (change.id)}<ChangeRow {change} isInBatch {onundone} />{/each}
      {#if changes.length > shown}
        <li class="more">
          <Button kind="quiet" size="small" onclick={() => (shown += PAGE_SIZE)}>
            {count(changes.length - shown, 'more change')}
          </Button>
        </li>
      {/if}
    </ul>
    {#if confirming && first.turnId}<UndoTurn
        turnId={first.turnId}
        {onundone}
        onclose={() => (confirming = false)}
      />{/if}
  </li>
{/if}

<style>
  .head {
    gap: 8px;
    height: 40px;
    padding: 0 10px;
  }
  .icon {
    display: flex;
  }
  .who {
    white-space: nowrap;
  }
  .why:hover {
    text-decoration: underline;
  }
  ul {
    --fold-height: 32px;
    margin: -4px 0 4px 23px;
  }
  .more {
    padding: 2px 23px;
  }
</style>
