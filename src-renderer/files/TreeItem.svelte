<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Plus from '@lucide/svelte/icons/plus';
  import Scissors from '@lucide/svelte/icons/scissors';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import type { HTMLAttributes } from 'svelte/elements';
  import type { TreeRow } from './tree.ts';
  import UnsavedMark from './UnsavedMark.svelte';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    row: TreeRow;
    isOpen: boolean;
    isCurrent: boolean;
    hasCursor: boolean;
    isTarget: boolean;
    isUnsaved: boolean;
    isUnsent: boolean;
    status: 'blocked' | 'truncated' | undefined;
    onmenu: (event: MouseEvent) => void;
  }
  const { row, isOpen, isCurrent, hasCursor, isTarget, isUnsaved, isUnsent, status, onmenu, ...rest }: Props =
    $props();
  const { path, name, purpose, exists, children, fileCount } = $derived(row.node);
  const states = { blocked: 'Blocked', truncated: 'Partly sent' };
  const notes = $derived(
    [
      purpose,
      !exists && 'Not created yet',
      isUnsaved && 'Unsaved',
      isUnsent ? 'Not sent' : status && states[status],
    ]
      .filter(Boolean)
      .join('. '),
  );
</script>

<div
  class={['item', { hasCursor, isTarget, faded: isUnsent || !exists }]}
  role="treeitem"
  data-path={path}
  aria-level={row.level}
  aria-posinset={row.position}
  aria-setsize={row.siblings}
  aria-selected={isCurrent}
  aria-expanded={children && isOpen}
  title={notes || path}
  draggable={exists}
  style:--level={row.level - 1}
  oncontextmenu={onmenu}
  {...rest}
>
  <div class="row">
    {#if children}<span class={['twist', { isOpen }]}><ChevronRight size={13} /></span>{/if}
    <span class={['name grow truncate', { strong: purpose }]}>{name}</span>
    {#if status === 'blocked'}<ShieldAlert size={13} color="var(--danger)" />{/if}
    {#if status === 'truncated'}<Scissors size={13} color="var(--warning)" />{/if}
    {#if isUnsaved}<UnsavedMark />{/if}
    {#if !exists}
      <span class="note muted"><Plus size={13} /></span>
    {:else if children}
      <span class="note small muted">{fileCount.toLocaleString('en')}</span>
    {/if}
    <!-- For the pointer only: the keyboard has the menu key. -->
    <span class="more muted" aria-hidden="true" onclick={onmenu}><Ellipsis size={15} /></span>
  </div>
  {#if purpose}<div class="small muted truncate">{purpose}</div>{/if}
</div>

<style>
  .item {
    position: absolute;
    inset-inline: 6px;
    padding: 4px 8px 0 calc(19px + var(--level) * 12px);
    border-radius: var(--radius-small);
    cursor: pointer;
    user-select: none;
  }
  .item:hover {
    background: var(--hover);
  }
  .item[aria-selected='true'],
  .item.isTarget {
    background: var(--accent-soft);
  }
  :global(:focus-visible) > :global(*) > .hasCursor {
    outline: 2px solid var(--accent-text);
    outline-offset: -2px;
  }
  .row {
    gap: 6px;
  }
  .twist {
    display: flex;
    margin: 0 -3px 0 -16px;
    color: var(--muted);
    transition: rotate var(--quick);
  }
  .isOpen {
    rotate: 90deg;
  }
  .strong {
    font-weight: 500;
  }
  .faded .name {
    color: var(--muted);
    font-weight: 400;
  }
  .note {
    display: flex;
    font-variant-numeric: tabular-nums;
  }
  .more,
  .item:hover .note {
    display: none;
  }
  .item:hover .more {
    display: flex;
  }
  .more:hover {
    color: var(--text);
  }
</style>
