<!-- Shows a query's answer, or the wait for it, or its failure with a way to try again. -->
<script lang="ts" module>
  /** One cause fails several parts of a screen, so one press tries them all again. */
  const retries = new EventTarget();
</script>

<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import { on } from 'svelte/events';
  import type { Query } from '../lib/query.svelte.ts';
  import Button from './Button.svelte';
  import Loading from './Loading.svelte';
  import Notice from './Notice.svelte';

  const { query, label, children }: { query: Query<Value>; label?: string; children: Snippet<[Value]> } =
    $props();
  $effect(() => (query.error ? on(retries, 'retry', () => void query.refresh()) : undefined));
</script>

{#if query.error}
  <Notice tone="danger">
    {query.error}
    {#snippet actions()}
      <Button size="small" busy={query.loading} onclick={() => retries.dispatchEvent(new Event('retry'))}>
        Try again
      </Button>
    {/snippet}
  </Notice>
{:else if query.value === undefined}
  <Loading {label} />
{:else}
  {@render children(query.value)}
{/if}
