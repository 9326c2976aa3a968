<!-- Says why a message cannot be sent just now, with the way out. -->
<script lang="ts">
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import { worded } from '../lib/api.ts';
  import { openSettings } from '../settings/sections.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
</script>

{#if !agent.status?.model}
  <Notice>
    Your agent needs a model before it can answer.
    {#snippet actions()}<Button size="small" onclick={() => openSettings('models')}>
        Connect a model
      </Button>{/snippet}
  </Notice>
{:else if gateway.status.state === 'stopped'}
  <Notice>
    Your agent is stopped, so it cannot answer.
    {#snippet actions()}<Button size="small" onclick={gateway.start}>Start it</Button>{/snippet}
  </Notice>
{:else if gateway.status.state === 'failed'}
  <Notice tone="danger" title="Your agent cannot run">
    {worded(gateway.status.problem)}
    {#snippet actions()}
      <Button size="small" onclick={gateway.start}>Start it again</Button>
      <Button size="small" onclick={() => navigation.go('doctor')}>Open Doctor</Button>
    {/snippet}
  </Notice>
{:else if gateway.status.state === 'starting'}
  <Notice>Your agent is starting. It answers as soon as it is ready.</Notice>
{/if}
