<script lang="ts">
  import { untrack } from 'svelte';
  import { withoutHints } from '../../src-main/contract/hints.ts';
  import Markdown from '../chat/Markdown.svelte';
  import Notice from '../components/Notice.svelte';

  const { text, cursorOffset }: { text: string; cursorOffset: number } = $props();
  /** More would keep the window busy for seconds. */
  const MAX_CHARS = 60_000;
  const cursor = untrack(() => cursorOffset);

  const part = $derived.by(() => {
    const from = Math.max(0, Math.min(cursor - MAX_CHARS / 2, text.length - MAX_CHARS));
    const lineStart = from && text.indexOf('\n', from) + 1;
    const start = lineStart > from && lineStart <= cursor ? lineStart : from;
    return { start, text: text.slice(start, start + MAX_CHARS) };
  });
  // Front matter would otherwise be read as a rule and a heading.
  const markdown = $derived(withoutHints(part.text).replace(/^---\n([^]*?)\n---(?=\n|$)/, '````\n$1\n````'));

  function start(page: HTMLElement) {
    const share = untrack(() => (cursor - part.start) / (part.text.length || 1));
    page.focus();
    const frame = requestAnimationFrame(
      () => (page.scrollTop = share * page.scrollHeight - page.clientHeight / 2),
    );
    return () => cancelAnimationFrame(frame);
  }
</script>

<!-- It scrolls, so the keyboard must be able to reach it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="scrolls" aria-label="Preview" tabindex="0" {@attach start}>
  <div class="stack">
    {#if text.length > MAX_CHARS}<Notice>
        This file is long, so only the part around your cursor is shown.
      </Notice>{/if}
    {#if markdown.trim()}<Markdown text={markdown} />{:else}<p class="muted">
        There is nothing to show yet.
      </p>{/if}
  </div>
</section>

<style>
  section {
    outline: none;
  }
  div {
    max-width: var(--column-width);
    margin: auto;
    padding: 20px 28px 40px;
  }
  section :global(.markdown) {
    :global(h1) {
      font-size: var(--text-title);
    }
    :global(* + :is(h1, h2, h3)) {
      margin-top: 22px;
    }
  }
</style>
