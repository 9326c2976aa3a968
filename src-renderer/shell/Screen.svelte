<script lang="ts">
  import type { ScreenId } from '../../src-main/contract/screens.ts';
  import Button from '../components/Button.svelte';
  import Lazy from '../components/Lazy.svelte';
  import Notice from '../components/Notice.svelte';
  import { messageOf } from '../lib/api.ts';
  import { screenParts } from './screens.ts';

  const { id }: { id: ScreenId } = $props();
</script>

<main class="card">
  {#key id}
    <svelte:boundary onerror={console.error}>
      <Lazy load={screenParts[id].load} />
      {#snippet failed(error, reset)}
        <div class="failure">
          <Notice tone="danger" title="This screen ran into a problem">
            {messageOf(error)}
            {#snippet actions()}<Button size="small" onclick={reset}>Try again</Button>{/snippet}
          </Notice>
        </div>
      {/snippet}
    </svelte:boundary>
  {/key}
</main>

<style>
  main {
    box-shadow: var(--shadow-low);
  }
  .failure {
    padding: 24px;
  }
</style>
