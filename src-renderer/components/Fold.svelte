<!-- A row that opens. What it holds is made only once it is open, so that can load on demand. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { untrack, type Snippet } from 'svelte';

  interface Props {
    summary: Snippet;
    /** Controls at the end of the row, outside the part that opens it. */
    beside?: Snippet;
    startsOpen?: boolean;
    children: Snippet;
  }
  const { summary, beside, startsOpen = false, children }: Props = $props();
  let open = $state(untrack(() => startsOpen));
</script>

<div class={['head row', { beside }]}>
  <button type="button" class="row grow" aria-expanded={open} onclick={() => (open = !open)}>
    <span class={['chevron muted', { open }]}><ChevronRight size={14} /></span>
    {@render summary()}
  </button>
  {@render beside?.()}
</div>
{#if open}<div class="content">{@render children()}</div>{/if}

<style>
  .beside {
    padding-right: 10px;
  }
  .head:hover {
    background: var(--hover);
  }
  button {
    gap: 8px;
    min-height: var(--fold-height, 40px);
    padding: 4px 10px;
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  .beside > button {
    padding-right: 0;
  }
  .chevron {
    display: flex;
    transition: rotate var(--quick);
  }
  .open {
    rotate: 90deg;
  }
  .content {
    border-top: 1px solid var(--line);
  }
</style>
