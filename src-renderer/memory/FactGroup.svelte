<script lang="ts">
  import type { ListedFact } from '../../src-main/contract/facts.ts';
  import Button from '../components/Button.svelte';
  import Fold from '../components/Fold.svelte';
  import Section from '../components/Section.svelte';
  import FactRow from './FactRow.svelte';

  interface Props {
    title: string;
    facts: ListedFact[];
    isFolded?: boolean;
    onforget: (fact: ListedFact) => void;
  }
  const { title, facts, isFolded = false, onforget }: Props = $props();

  const PAGE = 20;
  let shown = $state(PAGE);
</script>

{#snippet list()}
  <ul class="card rows" aria-label={title}>
    {#each facts.slice(0, shown) as fact (fact.id)}<FactRow {fact} onforget={() => onforget(fact)} />{/each}
  </ul>
  {#if facts.length > shown}
    <div><Button onclick={() => (shown += 3 * PAGE)}>Show more of {facts.length}</Button></div>
  {/if}
{/snippet}

{#if facts.length > 0 && isFolded}
  <div class="card">
    <Fold>
      {#snippet summary()}{title} <span class="muted">{facts.length}</span>{/snippet}
      <div class="stack">{@render list()}</div>
    </Fold>
  </div>
{:else if facts.length > 0}
  <Section {title}>{@render list()}</Section>
{/if}
