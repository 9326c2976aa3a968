<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Import from '@lucide/svelte/icons/import';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { productNames } from '../../src-main/contract/migrate.ts';
  import { openRestore } from '../backup/open-restore.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { aside } from './aside.svelte.ts';

  const { onnext }: { onnext: () => void } = $props();
  const id = $props.id();
  const others = new Query(() => call('migrate.find', {}));
  const found = $derived(
    new Intl.ListFormat('en').format(
      new Set(
        others.value?.sources
          .filter(({ importedAt }) => !importedAt)
          .map(({ product }) => productNames[product]),
      ),
    ),
  );

  const choices: {
    icon: LucideIcon;
    title: string;
    about: string;
    isLikely?: boolean;
    onclick: () => void;
  }[] = $derived([
    {
      icon: Sparkles,
      title: 'Create a new agent',
      about: 'Connect an AI model, and say hello.',
      isLikely: !found,
      onclick: onnext,
    },
    {
      icon: Import,
      title: found ? `Import from ${found}` : 'Import from another app',
      about: found
        ? 'Found on this computer. The original stays as it is.'
        : `From ${new Intl.ListFormat('en', { type: 'disjunction' }).format(Object.values(productNames))}.`,
      isLikely: !!found,
      onclick: () => (aside.page = 'import'),
    },
    {
      icon: ArchiveRestore,
      title: 'Restore from a backup',
      about: 'Carry on with an agent from another computer.',
      onclick: openRestore,
    },
  ]);
</script>

<div class="stack">
  {#each choices as { icon: Icon, title, about, isLikely, onclick }, at (at)}
    <div class={['card row', { isLikely }]}>
      <span class="icon"><Icon size={20} /></span>
      <div class="grow">
        <button type="button" aria-describedby="{id}-{at}" {onclick}>{title}</button>
        <p id="{id}-{at}" class="muted">{about}</p>
      </div>
      <ChevronRight size={16} />
    </div>
  {/each}
</div>

<style>
  .card {
    position: relative;
    gap: 14px;
    padding: 16px;
    background: var(--raised);
    box-shadow: var(--shadow-low);
    transition: border-color var(--quick);
  }
  .card:has(:focus-visible) {
    outline: 2px solid var(--accent-text);
  }
  .card:hover {
    border-color: var(--accent-text);
  }
  .icon {
    display: grid;
    place-content: center;
    width: 40px;
    height: 40px;
    border-radius: var(--radius);
    background: var(--selected);
  }
  .isLikely .icon {
    background: var(--accent);
    color: var(--on-accent);
  }
  button {
    outline: none;
    font-size: var(--text-reading);
    font-weight: 600;
  }
  /* The whole card takes the click. */
  button::after {
    position: absolute;
    inset: 0;
    content: '';
  }
</style>
