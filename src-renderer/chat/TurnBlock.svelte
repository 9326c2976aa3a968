<!-- A few turns, which are drawn only while near the view. Otherwise a gap of their height stands in. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { Turn } from '../../src-main/contract/chat.ts';
  import { nearView } from '../lib/near-view.ts';

  const { turns, isKept, show }: { turns: Turn[]; isKept: boolean; show: Snippet<[Turn]> } = $props();
  const GUESSED_TURN_PX = 220;
  let isNear = $state(untrack(() => isKept));
  let measuredPx = $state<number>();
  const isDrawn = $derived(isNear || isKept);

  function onchange(isNearNow: boolean, heightPx: number) {
    if (isDrawn) measuredPx = heightPx;
    isNear = isNearNow;
  }
</script>

<div
  class={{ isDrawn }}
  style:height={isDrawn ? undefined : `${measuredPx ?? turns.length * GUESSED_TURN_PX}px`}
  {@attach nearView(onchange)}
>
  {#if isDrawn}
    {#each turns as turn (turn.id)}{@render show(turn)}{/each}
  {/if}
</div>

<style>
  div {
    overflow-anchor: none;
  }
  .isDrawn {
    display: flex;
    flex-direction: column;
    gap: 20px;
    padding-bottom: 20px;
    overflow-anchor: auto;
  }
</style>
