<script lang="ts">
  import { markdownIn } from './render-markdown.ts';

  const props: { text: string } = $props();
  // Derived, so that a turn replaced by an equal copy is not drawn again.
  const text = $derived(props.text);

  function follow(element: HTMLElement) {
    const show = markdownIn(element);
    $effect(() => {
      const latest = text;
      if (!element.hasChildNodes()) return show(latest);
      // Text can arrive many times in a frame.
      const frame = requestAnimationFrame(() => show(latest));
      return () => cancelAnimationFrame(frame);
    });
  }
</script>

<div class="markdown" {@attach follow}></div>

<style>
  .markdown {
    padding: 2px 0;
    font-size: var(--text-reading);
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  .markdown :global {
    > * + *,
    blockquote > * + * {
      margin-top: 10px;
    }
    h1,
    h2 {
      font-size: var(--text-heading);
    }
    h4,
    h5,
    h6 {
      margin-bottom: 0;
      font-size: inherit;
    }
    ul,
    ol {
      padding-left: 24px;
      list-style: revert;
    }
    code {
      padding: 2px 4px;
      border-radius: 4px;
      background: var(--selected);
    }
    pre {
      position: relative;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--sunken);
    }
    pre code {
      display: block;
      overflow-x: auto;
      padding: 10px 12px;
      border-radius: inherit;
      background: none;
    }
    pre button {
      position: absolute;
      top: 6px;
      right: 6px;
      padding: 2px 8px;
      border: 1px solid var(--line-strong);
      border-radius: var(--radius-small);
      background: var(--raised);
      font-family: var(--font);
    }
    pre button::before {
      content: attr(aria-label);
    }
    pre:not(:hover, :focus-within) button {
      opacity: 0;
    }
    /* Each paragraph runs in the direction of its own language. */
    :is(p, li, h1, h2, h3) {
      unicode-bidi: plaintext;
    }
    blockquote {
      margin-inline: 0;
      margin-bottom: 0;
      padding-left: 12px;
      border-left: 2px solid var(--line-strong);
      color: var(--muted);
    }
    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
      overflow-wrap: normal;
    }
    th,
    td {
      padding: 5px 20px 5px 0;
      border-bottom: 1px solid var(--line);
    }
    th:not([align]) {
      text-align: left;
    }
    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
  }
</style>
