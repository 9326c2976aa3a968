<!-- The box, and below it the tree or the results. Arrow keys lead from the box through the results. -->
<script lang="ts">
  import CaseSensitive from '@lucide/svelte/icons/case-sensitive';
  import Search from '@lucide/svelte/icons/search';
  import type { Snippet } from 'svelte';
  import Button from '../components/Button.svelte';

  let { query = $bindable(), matchCase = $bindable(), children }: Props = $props();
  interface Props {
    query: string;
    matchCase: boolean;
    children: Snippet;
  }
  let input: HTMLInputElement;
  let below: HTMLElement;

  export function focus(): void {
    input.focus();
    input.select();
  }

  function clear() {
    query = '';
    input.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.defaultPrevented || event.isComposing) return;
    const stops = [input, ...below.querySelectorAll<HTMLElement>('button, [role=tree]')];
    const at = stops.indexOf(event.target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && at >= 0) stops[at + step]?.focus();
    else if (event.key === 'Enter' && at === 0) stops[1]?.click();
    else if (event.key === 'Escape' && query) clear();
    else return;
    event.preventDefault();
  }
</script>

<div class="finder" role="presentation" {onkeydown}>
  <div class="box row muted">
    <Search size={14} />
    <input
      class="grow"
      type="search"
      aria-label="Search all files"
      placeholder="Search all files"
      maxlength="1000"
      bind:this={input}
      bind:value={query}
    />
    {#if query}
      <Button
        kind={matchCase ? 'plain' : 'quiet'}
        size="small"
        icon={CaseSensitive}
        label="Match capitals"
        aria-pressed={matchCase}
        onclick={() => (matchCase = !matchCase)}
      />
    {/if}
  </div>
  <div class="finder" bind:this={below}>{@render children()}</div>
</div>

<style>
  .finder {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .box {
    flex: none;
    gap: 6px;
    height: var(--control-height);
    margin: 0 8px 8px;
    padding: 0 1px 0 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
  }
  .box:has(input:focus) {
    border-color: var(--accent-text);
    outline: 3px solid var(--accent-soft);
  }
  input {
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    color: var(--text);
    font: inherit;
  }
  input::-webkit-search-cancel-button {
    filter: grayscale(1) opacity(0.6);
  }
</style>
