<script lang="ts">
  import { capNames, describeAmount, describeCap } from '../../src-main/contract/spend-words.ts';
  import { capName, type CapName } from '../../src-main/contract/spend.ts';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Section from '../components/Section.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import SpendCap from './SpendCap.svelte';
  import SpendChart from './SpendChart.svelte';

  const DAYS = 14;
  const FIRST_SOURCES = 6;
  const report = new Query(
    () => call('spend.report', { days: DAYS }),
    ['background.changed', 'jobs.changed', 'config.changed', 'owner.told'],
  );
  let editing = $state<CapName>();
  let showsAll = $state(false);
</script>

<Section title="Spending">
  <Loaded query={report}>
    {#snippet children({ total, days, sources, caps })}
      <div class="card rows">
        {#if total.tokens === 0}
          <p class="line muted">
            Nothing was spent in the last {DAYS} days. What your chats and jobs use will show here.
          </p>
        {:else}
          <div class="line stack">
            <div>
              <p><strong>{describeAmount(total)}</strong> in the last {DAYS} days</p>
              <p class="small muted">
                Models charge by the token, which is about three quarters of a word.
                {#if total.unpricedTokens > 0}Where Apus does not know a model’s price, it counts only tokens.{/if}
                {#if total.estimatedTokens > 0}Some are estimated, since the model gave no count.{/if}
              </p>
            </div>
            <SpendChart {days} />
          </div>
          <ul class="line sources" aria-label="By job">
            {#each showsAll ? sources : sources.slice(0, FIRST_SOURCES) as each (`${each.agentId} ${each.kind} ${each.jobId}`)}
              <li>
                <span class="truncate" title={each.name}>
                  {each.name}{#if agent.all.length > 1}<span class="muted">&nbsp;· {each.agentId}</span>{/if}
                </span>
                <span>
                  <span
                    class={['bar', each.kind]}
                    style:width="{(each.tokens / (sources[0]?.tokens || 1)) * 100}%"
                  ></span>
                </span>
                <span class="amount small muted">{count(each.runs, 'run')} · {describeAmount(each)}</span>
              </li>
            {/each}
          </ul>
          {#if !showsAll && sources.length > FIRST_SOURCES}
            <div class="line">
              <Button size="small" kind="quiet" onclick={() => (showsAll = true)}>
                Show all {sources.length}
              </Button>
            </div>
          {/if}
        {/if}
      </div>
      <ul class="card rows" aria-label="Daily caps">
        {#each capName.options as name (name)}
          <li class="line row" aria-label={capNames[name]}>
            <div class="grow">
              <p class="row">
                Daily cap on {capNames[name].toLowerCase()}
                {#if caps[name].isReached}<Badge tone="warning">Stopped until tomorrow</Badge>{/if}
              </p>
              <p class="small muted">{describeCap(caps[name])}</p>
            </div>
            <Button size="small" onclick={() => (editing = name)}>Change…</Button>
          </li>
        {/each}
      </ul>
      {#if editing}
        <SpendCap
          name={editing}
          cap={caps[editing]}
          onchange={report.refresh}
          onclose={() => (editing = undefined)}
        />
      {/if}
    {/snippet}
  </Loaded>
</Section>

<style>
  .line {
    padding: 12px 16px;
  }
  .sources {
    display: grid;
    grid-template-columns: fit-content(30%) minmax(40px, 1fr) auto;
    align-items: center;
    gap: 6px 16px;
  }
  .sources li {
    display: contents;
  }
  .bar {
    display: block;
    min-width: 2px;
    height: 8px;
    border-radius: 2px;
    background: var(--accent-text);
  }
  .bar.chat {
    background: var(--line-strong);
  }
  .amount {
    text-align: end;
    font-variant-numeric: tabular-nums;
  }
</style>
