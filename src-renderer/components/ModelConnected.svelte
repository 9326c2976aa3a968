<script lang="ts">
  import { keyPlaces } from '../../src-main/contract/models.ts';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Notice from './Notice.svelte';

  /** A test alone says nothing of the key. */
  const { result }: { result: Output<'models.test'> & Partial<Output<'models.connect'>> } = $props();
</script>

<Notice tone="good" title="Connected to {result.model}">
  It answered the test message{result.usesTools ? ', and can use tools' : ''}.
  {#if result.keyKeptIn && result.keyKeptIn !== 'none'}{keyPlaces[result.keyKeptIn]}{/if}
</Notice>
{#each result.warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
{#if result.notice}<Notice tone="warning">{result.notice}</Notice>{/if}
