<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Dialog from '../components/Dialog.svelte';
  import ListItem from '../components/ListItem.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { arrowKeys } from '../lib/arrow-keys.ts';
  import { Query } from '../lib/query.svelte.ts';
  import type { Options } from './options.ts';

  interface Props {
    title: string;
    intro: string;
    chosen: string | undefined;
    load: () => Promise<Options>;
    onchoose: (value: string | null) => Promise<void>;
    onclose: () => void;
  }
  const { title, intro, chosen, load, onchoose, onclose }: Props = $props();
  const query = new Query(() => load());
  const action = new Action();
  let search = $state('');
  const matching = $derived(
    query.value?.options.filter(({ title, detail }) =>
      `${title} ${detail}`.toLowerCase().includes(search.trim().toLowerCase()),
    ) ?? [],
  );
  const choose = (value: string | null) => action.run(() => onchoose(value).then(onclose));

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter' && !event.isComposing && search.trim() && matching[0])
      void choose(matching[0].value);
  }
</script>

<Dialog {title} {onclose}>
  <div class="stack" {@attach arrowKeys}>
    <p class="muted">{intro}</p>
    <input class="input" aria-label="Search" placeholder="Search" bind:value={search} {onkeydown} />
    <Loaded {query}>
      {#snippet children({ problems })}
        <ul aria-label="Choices">
          {#each matching as { value, title, detail }, index (index)}
            {const current = $derived(value === (chosen ?? null))}
            <ListItem {title} {detail} {current} onclick={() => choose(value)}>
              {#snippet mark()}{#if current}<Check size={14} />{/if}{/snippet}
            </ListItem>
          {:else}
            <li class="muted">Nothing has that name.</li>
          {/each}
        </ul>
        {#each problems as problem (problem)}<Notice tone="warning">{problem}</Notice>{/each}
      {/snippet}
    </Loaded>
    {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
  </div>
</Dialog>

<style>
  ul {
    height: min(300px, 45vh);
    margin: -3px;
    overflow-y: auto;
    padding: 3px;
  }
</style>
