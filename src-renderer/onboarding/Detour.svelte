<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import type { ScreenId } from '../../src-main/contract/screens.ts';
  import Button from '../components/Button.svelte';
  import Screen from '../shell/Screen.svelte';
  import { navigation } from '../state/navigation.svelte.ts';

  const { id }: { id: ScreenId } = $props();
</script>

<div class="detour">
  <header class="row">
    <Button
      kind="quiet"
      icon={ArrowLeft}
      onclick={() => navigation.go('chat')}
      {@attach (button) => button.focus()}
    >
      Back to meeting your agent
    </Button>
  </header>
  <Screen {id} />
</div>

<style>
  .detour {
    display: grid;
    grid-template: 56px minmax(0, 1fr) / 100%;
    height: 100%;
    padding: 0 8px 8px;
  }
</style>
