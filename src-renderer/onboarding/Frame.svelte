<script lang="ts">
  import type { Snippet } from 'svelte';
  import Mark from '../components/Mark.svelte';

  interface Props {
    title: string;
    intro: string;
    /** It takes the whole window, in place of a narrow column. */
    wide?: boolean;
    progress?: Snippet;
    children: Snippet;
  }
  const { title, intro, wide = false, progress, children }: Props = $props();
</script>

<div class="frame">
  <header class="row">
    <span class="brand row"><Mark size={26} />Apus</span>
    {@render progress?.()}
  </header>
  {#key title}
    <main class={{ wide }}>
      <h1 tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h1>
      <p class="intro muted">{intro}</p>
      {@render children()}
    </main>
  {/key}
</div>

<style>
  .frame {
    position: relative;
    height: 100%;
    overflow-y: auto;
    background: radial-gradient(70% 320px at 50% -80px, var(--accent-soft), transparent) var(--surface);
    scrollbar-gutter: stable both-edges;
  }
  header {
    justify-content: center;
    height: 56px;
  }
  .brand {
    position: absolute;
    left: 8px;
    gap: 6px;
    font-weight: 600;
  }
  main {
    max-width: 520px;
    margin: 0 auto;
    padding: max(4px, (100vh - 560px) * 0.35) 0 20px;
    animation: appear 240ms ease-out;
  }
  .wide {
    display: flex;
    flex-direction: column;
    max-width: 980px;
    height: calc(100% - 56px);
    max-height: 820px;
    padding: 4px 20px 20px;
  }
  h1 {
    outline: none;
    font-size: var(--text-title);
    letter-spacing: -0.015em;
  }
  .intro {
    margin: 2px 0 20px;
    font-size: var(--text-reading);
  }
</style>
