<!-- When a job would run, and what that would cost. -->
<script lang="ts">
  import type { Input } from '../../src-main/contract/procedures.ts';
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { inZone } from './builder.ts';

  const { of }: { of: Input<'jobs.preview'> } = $props();
  const query = new Query(() => call('jobs.preview', { ...$state.snapshot(of), agentId: agent.id }));
</script>

{#if query.error}
  <Notice tone="warning">{query.error}</Notice>
{:else if query.value}
  {const { when, zone, nextRuns, forecast } = $derived(query.value)}
  <section class="card" aria-label="Preview" aria-live="polite">
    <strong>{when}</strong>
    <dl>
      <dt class="muted">Next</dt>
      <dd>
        {nextRuns
          .slice(0, 3)
          .map((at) => inZone(at, zone).replaceAll(' ', '\u00a0'))
          .join(' · ') || 'Never'}
        <span class="muted">({zone.replaceAll('_', ' ')})</span>
      </dd>
      <dt class="muted">Cost</dt>
      <dd class={{ warning: forecast.exceedsCap }}>{forecast.words}</dd>
    </dl>
  </section>
{:else}
  <Loading />
{/if}

<style>
  section {
    flex: none;
    padding: 12px 14px;
    background: var(--sunken);
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 2px 12px;
    margin: 4px 0 0;
  }
  dd {
    margin: 0;
  }
  .warning {
    color: var(--warning);
  }
</style>
