<!-- The frame of a screen that is one scrolling column. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    intro: string;
    actions?: Snippet;
    children: Snippet;
  }
  const { title, intro, actions, children }: Props = $props();
</script>

<div class="page">
  <div class="column">
    <header>
      <div class="grow">
        <h1>{title}</h1>
        <p class="muted">{intro}</p>
      </div>
      {#if actions}<div class="actions row">{@render actions()}</div>{/if}
    </header>
    {@render children()}
  </div>
</div>

<style>
  .page {
    position: relative;
    height: 100%;
    overflow-y: auto;
    padding: 36px 24px 48px;
    scroll-padding: 24px;
    scrollbar-gutter: stable both-edges;
  }
  .column {
    display: flex;
    flex-direction: column;
    gap: 24px;
    max-width: var(--column-width);
    margin: 0 auto;
  }
  header {
    display: flex;
    align-items: flex-start;
    gap: 24px;
  }
  .actions {
    gap: 8px;
  }
  h1 {
    margin-bottom: 2px;
    font-size: var(--text-title);
    letter-spacing: -0.015em;
  }
</style>
