<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Power from '@lucide/svelte/icons/power';
  import { gatewayLines } from '../../src-main/contract/gateway-words.ts';
  import Button from '../components/Button.svelte';
  import { worded } from '../lib/api.ts';
  import { gateway } from '../state/gateway.svelte.ts';

  const status = $derived(gateway.status);
  const explanation = $derived(
    (status.problem && worded(status.problem)) ??
      (status.attached
        ? 'Started outside this app, so it is stopped there too.'
        : 'While it is stopped, it answers no messages and runs no schedules.'),
  );
</script>

<div class="row line">
  <span class="light {status.state}"></span>
  <span class="grow truncate" role="status" aria-label="Agent state" title={explanation}>
    {gatewayLines[status.state]}
  </span>
  {#if status.state === 'stopped' || status.state === 'failed'}
    <Button kind="quiet" size="small" icon={Play} label="Start your agent" onclick={gateway.start} />
  {:else if !status.attached}
    <Button kind="quiet" size="small" icon={Power} label="Stop your agent" onclick={gateway.stop} />
  {/if}
</div>
{#if gateway.error && status.state !== 'failed'}<p role="alert">{gateway.error}</p>{/if}

<style>
  .line {
    gap: 0;
    height: 28px;
    padding-left: 11px;
  }
  .light {
    width: 8px;
    height: 8px;
    margin-right: 9px;
    border-radius: 50%;
  }
  .running {
    background: var(--good);
  }
  .starting {
    background: var(--warning);
    animation: pulse 1s infinite;
  }
  .stopped {
    border: 1.5px solid var(--muted);
  }
  .failed {
    background: var(--danger);
  }
  p {
    padding: 0 8px 4px 28px;
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>
