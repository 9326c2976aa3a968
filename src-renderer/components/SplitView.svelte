<!-- The frame of a screen that is a list beside the item chosen from it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    action: Snippet;
    list?: Snippet;
    /** In place of `list`: a side that does its own scrolling. */
    pane?: Snippet;
    children: Snippet;
  }
  const { title, action, list, pane, children }: Props = $props();
</script>

<div class="split">
  <div class="side">
    <header class="row">
      <h1 class="grow">{title}</h1>
      {@render action()}
    </header>
    {#if list}<div class="list">{@render list()}</div>{/if}
    {@render pane?.()}
  </div>
  <div class="detail">{@render children()}</div>
</div>

<style>
  .split {
    display: grid;
    grid-template: 100% / clamp(212px, 23vw, 272px) minmax(0, 1fr);
    height: 100%;
  }
  .side,
  .detail {
    display: flex;
    flex-direction: column;
  }
  .side {
    border-right: 1px solid var(--line);
  }
  .side :global(.notice) {
    margin: 6px;
  }
  header {
    flex: none;
    height: var(--bar-height);
    padding: 0 8px 0 16px;
  }
  .list {
    position: relative;
    overflow-y: auto;
    padding: 3px 6px 8px;
  }
</style>
