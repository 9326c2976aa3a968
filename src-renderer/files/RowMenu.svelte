<script lang="ts">
  interface Item {
    label: string;
    key?: string;
    run: () => void;
  }
  const {
    label,
    x,
    y,
    items,
    onclose,
  }: { label: string; x: number; y: number; items: Item[]; onclose: () => void } = $props();
  const opener = document.activeElement as HTMLElement | null;
  let menu: HTMLElement;

  function close() {
    opener?.focus();
    onclose();
  }

  function onkeydown(event: KeyboardEvent) {
    const buttons = [...menu.querySelectorAll('button')];
    const at = buttons.findIndex((button) => button === document.activeElement);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) buttons.at(next % buttons.length)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window onpointerdown={({ target }) => menu.contains(target as Node) || onclose()} />

<div
  role="menu"
  aria-label={label}
  tabindex="-1"
  style:left="{x}px"
  style:top="min({y}px, 100vh - {items.length * 28 + 18}px)"
  bind:this={menu}
  {onkeydown}
  {@attach (element) => element.querySelector('button')?.focus()}
>
  {#each items as { label, key, run } (label)}
    <button type="button" class="row" role="menuitem" onclick={() => (opener?.focus(), run(), onclose())}>
      <span class="grow">{label}</span>
      <span class="small muted" aria-hidden="true">{key}</span>
    </button>
  {/each}
</div>

<style>
  div {
    position: fixed;
    z-index: 20;
    width: 190px;
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow-high);
  }
  button {
    width: 100%;
    height: 28px;
    padding: 0 10px;
    border-radius: var(--radius-small);
    outline-offset: -2px;
  }
  button:is(:hover, :focus-visible) {
    background: var(--hover);
  }
</style>
