<script lang="ts">
  import { untrack } from 'svelte';
  import { ApusError } from '../../src-main/contract/error.ts';
  import { amountIn, capNames } from '../../src-main/contract/spend-words.ts';
  import type { Cap, CapName } from '../../src-main/contract/spend.ts';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import { call } from '../lib/api.ts';

  const {
    name,
    cap,
    onchange,
    onclose,
  }: { name: CapName; cap: Cap; onchange: () => Promise<void>; onclose: () => void } = $props();
  let tokens = $state(untrack(() => cap.dailyTokens?.toLocaleString('en') ?? ''));
  let usd = $state(untrack(() => cap.dailyUsd?.toString() ?? ''));

  function read(text: string): number | null {
    const amount = text.trim() ? amountIn(text) : null;
    if (amount !== undefined) return amount;
    throw new ApusError(
      'invalid_input',
      `“${text}” is not an amount. Write a number such as 500,000 or 2.50, or leave it empty.`,
    );
  }
  async function save() {
    await call('spend.setCap', { cap: name, dailyTokens: read(tokens), dailyUsd: read(usd) });
    await onchange();
  }
</script>

<Confirm title="Daily cap on {capNames[name].toLowerCase()}" verb="Save" onconfirm={save} {onclose}>
  <p class="muted">
    When either amount is reached, {name === 'overall'
      ? 'chats and background work stop'
      : 'jobs and other background work stop'}
    until tomorrow, and you are told. It is for all your agents together.
  </p>
  <Field label="US dollars a day" inputmode="decimal" placeholder="No cap" bind:value={usd}>
    {#snippet hint()}This counts only models whose price Apus knows.{/snippet}
  </Field>
  <Field label="Tokens a day" inputmode="numeric" placeholder="No cap" bind:value={tokens}>
    {#snippet hint()}This counts every model.{/snippet}
  </Field>
</Confirm>
