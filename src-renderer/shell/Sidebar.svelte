<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import WaitingBadge from '../activity/WaitingBadge.svelte';
  import Avatar from '../components/Avatar.svelte';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import BlockedBadge from '../context/BlockedBadge.svelte';
  import { afterFirstScreen } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import AgentSwitch from './AgentSwitch.svelte';
  import BackupLine from './BackupLine.svelte';
  import GatewayLine from './GatewayLine.svelte';
  import { keysFor, screens } from './screens.ts';
</script>

<aside aria-label="Sidebar">
  <header class="row">
    <Avatar emoji={agent.status?.identity.emoji} size={30} />
    <strong class="grow truncate">{agent.name}</strong>
    <Button
      kind="quiet"
      icon={Search}
      label="Find anything ({keysFor('K')})"
      onclick={() => (navigation.isPaletteOpen = true)}
    />
  </header>
  <AgentSwitch />
  <nav aria-label="Screens">
    {#each screens as screen (screen.id)}
      <button
        type="button"
        class="row"
        aria-current={screen.id === navigation.screen && 'page'}
        onclick={() => navigation.go(screen.id)}
      >
        <screen.icon size={16} />
        <span class="grow">{screen.label}</span>
        {#await afterFirstScreen then}{#if screen.id === 'activity'}<WaitingBadge
            />{:else if screen.id === 'context'}<BlockedBadge />{/if}{/await}
      </button>
    {/each}
  </nav>
  <footer class="small muted">
    {#if agent.status?.configProblem}
      <Notice tone="warning">
        Your settings file has a mistake, so its last good version is in use.
        {#snippet actions()}<Button size="small" onclick={() => navigation.go('doctor')}>
            Show me
          </Button>{/snippet}
      </Notice>
    {/if}
    <GatewayLine />
    <div class="backup">{#await afterFirstScreen then}<BackupLine />{/await}</div>
  </footer>
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    padding: 1px 8px 4px;
    user-select: none;
  }
  header {
    height: var(--bar-height);
    padding-left: 4px;
    font-size: var(--text-reading);
  }
  .backup {
    min-height: 28px;
  }
  nav {
    flex: 1;
    padding-top: 4px;
  }
  button {
    width: 100%;
    height: 32px;
    margin-bottom: 1px;
    padding: 0 6px 0 10px;
    border-radius: var(--radius-small);
    color: var(--muted);
    font-weight: 500;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current='page'] {
    background: var(--selected);
    color: var(--text);
  }
</style>
