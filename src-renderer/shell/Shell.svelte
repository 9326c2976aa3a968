<script lang="ts">
  import { screenIds, shortcutOf } from '../../src-main/contract/screens.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Palette from './Palette.svelte';
  import Screen from './Screen.svelte';
  import Sidebar from './Sidebar.svelte';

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
  <Screen id={navigation.screen} />
</div>
{#if navigation.isPaletteOpen}<Palette onclose={() => (navigation.isPaletteOpen = false)} />{/if}

<style>
  .shell {
    display: grid;
    grid-template: 100% / 208px minmax(0, 1fr);
    height: 100%;
    padding: 8px 8px 8px 0;
  }
</style>
