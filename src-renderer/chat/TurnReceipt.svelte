<script lang="ts">
  import type { Turn } from '../../src-main/contract/chat.ts';
  import Dialog from '../components/Dialog.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Receipt from '../components/Receipt.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { turn, onclose }: { turn: Turn; onclose: () => void } = $props();
  const sent = new Query(() => call('context.ofTurn', { agentId: agent.id, turnId: turn.id }));
  const { inputTokens, outputTokens, cacheReadTokens, costUsd } = $derived(turn.usage);
  const tokens = (amount: number) => `${amount.toLocaleString('en')} tokens`;
  const dollars = (amount: number) =>
    amount.toLocaleString('en', {
      style: 'currency',
      currency: 'USD',
      ...(amount > 0 && amount < 0.1 && { maximumSignificantDigits: 2 }),
    });
  const figures = $derived([
    ['Read', inputTokens ? tokens(inputTokens) : undefined],
    [
      'Of that, from its cache',
      cacheReadTokens === undefined || !inputTokens
        ? undefined
        : `${cacheReadTokens.toLocaleString('en')} (${Math.round((100 * cacheReadTokens) / inputTokens)}%)`,
    ],
    ['Wrote', inputTokens ? tokens(outputTokens) : undefined],
    ['Cost', costUsd === undefined ? undefined : dollars(costUsd)],
  ]);
  const besides = $derived(
    turn.sizes && [
      { label: 'Descriptions of its tools', tokens: turn.sizes.tools },
      { label: 'The conversation before this', tokens: turn.sizes.conversation },
      {
        label: turn.attachments?.length ? 'Your message and its files' : 'Your message',
        tokens: turn.sizes.message,
      },
    ],
  );
</script>

<Dialog title="What was sent" wide {onclose}>
  <div class="stack">
    <p class="muted">
      This went to {turn.model}.
      {#if turn.parts.some(({ type }) => type === 'tool')}It was read again after each use of a tool, and the
        figures count all of that.{/if}
    </p>
    <dl class="card">
      {#each figures as [label, figure] (label)}
        <div>
          <dt class="small muted">{label}</dt>
          <dd class={{ muted: !figure }}>{figure ?? 'Not known'}</dd>
        </div>
      {/each}
    </dl>
    <Loaded query={sent}>
      {#snippet children(receipt)}<Receipt {receipt} {besides} />{/snippet}
    </Loaded>
  </div>
</Dialog>

<style>
  dl {
    display: flex;
    margin: 0 0 4px;
  }
  dl div {
    flex: 1;
    padding: 10px 14px;
  }
  dl div + div {
    border-left: 1px solid var(--line);
  }
  dd {
    margin: 0;
    font-size: var(--text-heading);
    font-variant-numeric: tabular-nums;
  }
</style>
