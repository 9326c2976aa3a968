<!-- Something that waits for the owner: what it is, the answers (the likeliest last), and what to judge it by. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    icon: Snippet;
    title: Snippet;
    about: Snippet;
    answers: Snippet;
    children?: Snippet;
  }
  const { label, icon, title, about, answers, children }: Props = $props();
</script>

<article class="card rows" aria-label={label}>
  <header class="row">
    <div class="words row grow">
      <span class="icon">{@render icon()}</span>
      <div class="grow">
        <h3>{@render title()}</h3>
        <p class="small muted">{@render about()}</p>
      </div>
    </div>
    <div class="answers row">{@render answers()}</div>
  </header>
  {@render children?.()}
</article>

<style>
  article {
    border-color: color-mix(in srgb, var(--accent-text) 40%, transparent);
    overflow-wrap: anywhere;
  }
  header {
    flex-wrap: wrap;
    padding: 12px;
  }
  .words {
    flex-basis: 360px;
  }
  .icon {
    display: grid;
    flex: none;
    place-content: center;
    width: 32px;
    height: 32px;
    border-radius: 8px;
    background: var(--hover);
    color: var(--muted);
  }
  .answers {
    gap: 8px;
    margin-left: auto;
  }
</style>
