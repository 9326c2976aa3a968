<script lang="ts">
  import Dialog from '../components/Dialog.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { commandItems, loadPlaces, type PaletteItem } from './palette-items.ts';

  const MAX_SHOWN = 50;
  const { onclose }: { onclose: () => void } = $props();
  const id = $props.id();
  const places = new Query(() => loadPlaces(agent.id));
  const action = new Action();
  let typed = $state('');
  let chosen = $state(0);

  const found = $derived.by(() => {
    const words = typed.toLowerCase().split(/\s+/);
    const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
    const all = [...commandItems(), ...(places.value ?? [])];
    const byName = all
      .values()
      .filter(({ label }) => matches(label))
      .take(MAX_SHOWN)
      .toArray();
    if (byName.length === MAX_SHOWN) return byName;
    const byDetail = all.filter(
      ({ label, detail }) => !matches(label) && matches(`${label} ${detail ?? ''}`),
    );
    return [...byName, ...byDetail].slice(0, MAX_SHOWN);
  });

  const choose = (item: PaletteItem) => action.run(async () => (await item.run(), onclose()));

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const item = found[chosen];
    if (!item || event.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) chosen = (chosen + step + found.length) % found.length;
    else void choose(item);
  }
</script>

<Dialog title="Find anything" wide {onclose}>
  <input
    class="input"
    role="combobox"
    aria-label="A screen, file, conversation or command"
    placeholder="A screen, file, conversation or command"
    aria-expanded={found.length > 0}
    aria-controls={id}
    aria-activedescendant={found[chosen] && `${id}-${chosen}`}
    bind:value={typed}
    oninput={() => (chosen = 0)}
    {onkeydown}
  />
  <div class="results">
    <div {id} role="listbox" aria-label="Results" hidden={found.length === 0}>
      {#each found as item, index (index)}
        <button
          type="button"
          id="{id}-{index}"
          class="row"
          role="option"
          aria-selected={index === chosen}
          onclick={() => choose(item)}
          {@attach (option) => void (index === chosen && option.scrollIntoView({ block: 'nearest' }))}
        >
          <item.icon size={15} />
          <span class="truncate">{item.label}</span>
          <span class="grow small muted truncate">{item.detail}</span>
          {#if item.keys}<kbd class="small muted">{item.keys}</kbd>{/if}
        </button>
      {/each}
    </div>
    {#if found.length === 0}<p class="muted" role="status">Nothing has that name.</p>{/if}
  </div>
  {#if action.error ?? places.error}<Notice tone="danger">{action.error ?? places.error}</Notice>{/if}
</Dialog>

<style>
  .results {
    height: 320px;
    margin-top: 8px;
    overflow-y: auto;
  }
  button {
    width: 100%;
    height: 32px;
    padding: 0 10px;
    border-radius: var(--radius-small);
  }
  button:hover {
    background: var(--hover);
  }
  [aria-selected='true'] {
    background: var(--selected);
  }
  kbd {
    font-family: inherit;
  }
  p {
    padding: 8px 10px;
  }
</style>
