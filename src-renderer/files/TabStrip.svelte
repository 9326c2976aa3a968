<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import type { Tabs } from './tabs.svelte.ts';
  import { nameOf } from './tree.ts';
  import UnsavedMark from './UnsavedMark.svelte';

  const { tabs, panelId, onclose }: { tabs: Tabs; panelId: string; onclose: (buffer: FileBuffer) => void } =
    $props();
  let strip: HTMLElement;

  /** With its folder, where two tabs would read the same. */
  function titleOf({ path }: FileBuffer): string {
    const isShared = tabs.all.some((other) => other.path !== path && nameOf(other.path) === nameOf(path));
    return isShared ? path.split('/').slice(-2).join('/') : nameOf(path);
  }

  async function onkeydown(event: KeyboardEvent, buffer: FileBuffer) {
    if (event.key === 'ArrowRight' || event.key === 'ArrowLeft')
      tabs.step(event.key === 'ArrowLeft' ? -1 : 1);
    else if (event.key === 'Home' || event.key === 'End')
      tabs.show(tabs.all.at(event.key === 'End' ? -1 : 0));
    else if (event.key === 'Delete' || event.key === 'Backspace') onclose(buffer);
    else return;
    event.preventDefault();
    await tick();
    if (strip?.isConnected) strip.querySelector<HTMLElement>('[aria-selected=true]')?.focus();
  }

  /** Also when the window is made narrower. */
  function keepInView(tab: HTMLElement) {
    const observer = new ResizeObserver(() => tab.scrollIntoView({ inline: 'nearest', block: 'nearest' }));
    observer.observe(tab.parentElement ?? tab);
    return () => observer.disconnect();
  }
</script>

<div
  class="strip grow"
  role="tablist"
  aria-label="Open files"
  bind:this={strip}
  onwheel={({ deltaY }) => (strip.scrollLeft += deltaY)}
>
  {#each tabs.all as buffer (buffer)}
    {const isCurrent = $derived(buffer === tabs.current)}
    <button
      type="button"
      class="row"
      role="tab"
      title={buffer.path}
      aria-selected={isCurrent}
      aria-controls={panelId}
      aria-keyshortcuts="Delete"
      tabindex={isCurrent ? 0 : -1}
      onclick={() => tabs.show(buffer)}
      onauxclick={({ button }) => button === 1 && onclose(buffer)}
      onkeydown={(event) => onkeydown(event, buffer)}
      {@attach isCurrent && keepInView}
    >
      <span class="truncate">{titleOf(buffer)}</span>
      <span class={['end', { dirty: buffer.dirty }]}>
        {#if buffer.dirty}<UnsavedMark />{/if}
        <!-- For the pointer only: a tab may hold no other control. -->
        <span
          class="close"
          title="Close"
          aria-hidden="true"
          onclick={(event) => (event.stopPropagation(), onclose(buffer))}
        >
          <X size={13} />
        </span>
      </span>
    </button>
  {/each}
</div>

<style>
  div {
    overflow-x: auto;
    scrollbar-width: none;
    /* Where tabs have scrolled out of sight, the edge fades. With none hidden, the animation does not run.
       It is no motion, so it outranks the wish for less of that. */
    animation-name: edges !important;
    animation-fill-mode: both !important;
    animation-timing-function: linear !important;
    animation-timeline: scroll(self inline) !important;
    scroll-padding-inline: 28px;
  }
  @keyframes edges {
    0% {
      mask: linear-gradient(to left, transparent, black 28px);
    }
    1%,
    99% {
      mask: linear-gradient(to right, transparent, black 28px calc(100% - 28px), transparent);
    }
    100% {
      mask: linear-gradient(to right, transparent, black 28px);
    }
  }
  button {
    flex: none;
    gap: 4px;
    max-width: 200px;
    height: var(--control-height);
    padding: 0 5px 0 10px;
    border-radius: var(--radius-small);
    color: var(--muted);
    font-weight: 500;
    outline-offset: -2px;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-selected='true'] {
    background: var(--selected);
    color: var(--text);
  }
  .end {
    display: grid;
    flex: none;
    place-items: center;
    width: 20px;
    height: 20px;
  }
  .end > :global(*) {
    grid-area: 1 / 1;
  }
  .close {
    display: grid;
    place-items: center;
    width: 100%;
    height: 100%;
    border-radius: 4px;
    opacity: 0;
  }
  button:hover .close,
  [aria-selected='true'] .end:not(.dirty) .close {
    opacity: 1;
  }
  button:hover .end > :global([role='img']) {
    opacity: 0;
  }
  .close:hover {
    background: var(--selected);
  }
</style>
