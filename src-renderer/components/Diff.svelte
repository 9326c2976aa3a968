<script lang="ts">
  const MAX_LINES = 2000;

  /** `patch` is the hunks of a unified diff. */
  const { patch }: { patch: string } = $props();
  const lines = $derived(patch.split('\n').filter((line) => line !== '' && !line.startsWith('\\')));
  let showAll = $state(false);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls, which takes the keyboard's focus.) -->
<div class="diff" tabindex="0">
  {#each showAll ? lines : lines.slice(0, MAX_LINES) as line, index (index)}
    {#if line.startsWith('@@')}
      {const from = $derived(Number(/\+(\d+)/.exec(line)?.[1]))}
      {#if from > 1}<div class="place muted">From line {from}</div>{/if}
    {:else if line.startsWith('+')}
      <ins>{line.slice(1)}</ins>
    {:else if line.startsWith('-')}
      <del>{line.slice(1)}</del>
    {:else}
      <div class="muted">{line.slice(1)}</div>
    {/if}
  {:else}
    <div class="place muted">There is no difference in the text.</div>
  {/each}
  {#if lines.length > MAX_LINES && !showAll}
    <button type="button" class="place" onclick={() => (showAll = true)}>Show the rest</button>
  {/if}
</div>

<style>
  .diff {
    max-height: var(--diff-height, 380px);
    overflow-y: auto;
    padding: 6px 0;
    outline-offset: -2px;
    background: var(--sunken);
    font: var(--text-small) / 20px var(--font-mono);
  }
  .diff > * {
    position: relative;
    display: block;
    min-height: 20px;
    padding: 0 12px 0 32px;
    overflow-wrap: anywhere;
    text-decoration: none;
    white-space: pre-wrap;
  }
  .place {
    font-family: var(--font);
  }
  button {
    color: var(--accent-text);
  }
  ins {
    background: var(--good-soft);
  }
  del {
    background: var(--danger-soft);
  }
  ins::before,
  del::before {
    position: absolute;
    left: 13px;
  }
  ins::before {
    color: var(--good);
    content: '+';
  }
  del::before {
    color: var(--danger);
    content: '−';
  }
</style>
