<script lang="ts">
  import { screenIds, shortcutOf } from '../../src-main/contract/screens.ts';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import { messageOf } from '../lib/api.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Palette from './Palette.svelte';
  import { screens } from './screens.ts';
  import Sidebar from './Sidebar.svelte';

  const screen = $derived(screens.find(({ id }) => id === navigation.screen));

  function jump(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
    const target = event.key === 'k' ? 'palette' : screenIds.find((id) => shortcutOf(id) === event.key);
    if (!target) return;
    event.preventDefault();
    void navigation.reach({ screen: target });
  }
</script>

<svelte:window onkeydown={jump} />

<div class="shell">
  <Sidebar />
  <main class="card">
    {#key screen}
      <svelte:boundary onerror={console.error}>
        {#if screen}<screen.view />{/if}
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
</div>
{#if navigation.isPaletteOpen}<Palette onclose={() => (navigation.isPaletteOpen = false)} />{/if}

<style>
  .shell {
    display: grid;
    grid-template: 100% / 208px minmax(0, 1fr);
    height: 100%;
  }
  main {
    margin: 8px 8px 8px 0;
    box-shadow: var(--shadow-low);
  }
  .failure {
    padding: 24px;
  }
</style>
