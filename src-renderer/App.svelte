<script lang="ts">
  import { onMount } from 'svelte';
  import Lazy from './components/Lazy.svelte';
  import Loading from './components/Loading.svelte';
  import { applyAccent } from './lib/accent.ts';
  import { aside } from './onboarding/aside.svelte.ts';
  import AgentSwitch from './shell/AgentSwitch.svelte';
  import Shell from './shell/Shell.svelte';
  import { agent } from './state/agent.svelte.ts';
  import { gateway } from './state/gateway.svelte.ts';

  onMount(() => agent.follow());
  onMount(() => gateway.follow());
  $effect.pre(() => applyAccent(agent.status?.identity.theme));
</script>

<!-- A folder that has gone or come back sends no event, so coming back to the window looks again. -->
<svelte:window onfocus={agent.refresh} />

{#if aside.page}
  <Lazy load={() => import('./onboarding/Aside.svelte')} />
{:else}
  <!-- Screens hold one workspace's state, so another workspace gets fresh ones. -->
  {#key `${agent.id} ${agent.workspace}`}
    {#if agent.error || agent.status?.stage === 'missing'}
      <Lazy load={() => import('./recovery/Recovery.svelte')} />
    {:else if !agent.status}
      <Loading label="Opening Apus" />
    {:else if agent.status.stage === 'ready' && !aside.isEnding}
      <Shell />
    {:else}
      <Lazy load={() => import('./onboarding/Onboarding.svelte')} />
    {/if}
  {/key}
{/if}
<!-- These screens have no sidebar, and must not keep the owner from their other agents. -->
{#if !aside.page && agent.status?.stage !== 'ready'}<div class="switch"><AgentSwitch /></div>{/if}

<style>
  .switch {
    position: fixed;
    top: 11px;
    right: 16px;
  }
</style>
