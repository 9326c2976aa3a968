<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    detail?: string;
    current: boolean;
    /** The detail gets enough lines to reach what was searched for. */
    isExcerpt?: boolean;
    onclick: () => void;
    mark?: Snippet;
  }
  const { title, detail, current, isExcerpt = false, onclick, mark }: Props = $props();
</script>

<li>
  <button type="button" aria-current={current} title={detail ? `${title}\n${detail}` : title} {onclick}>
    <span class="row">
      <span class="title grow truncate">{title}</span>
      {@render mark?.()}
    </span>
    {#if detail}<span class={['detail small muted', isExcerpt ? 'excerpt' : 'truncate']}>{detail}</span>{/if}
  </button>
</li>

<style>
  button {
    display: block;
    width: 100%;
    margin-bottom: 1px;
    padding: 6px 10px;
    border-radius: var(--radius-small);
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current='true'] {
    background: var(--accent-soft);
  }
  .title {
    font-weight: 500;
  }
  .detail {
    display: block;
  }
  .excerpt {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
</style>
