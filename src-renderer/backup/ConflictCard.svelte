<script lang="ts">
  import MonitorSmartphone from '@lucide/svelte/icons/monitor-smartphone';
  import type { Choice, Conflict } from '../../src-main/contract/remote.ts';
  import { sideBySide } from '../../src-main/contract/side-by-side.ts';
  import Button from '../components/Button.svelte';
  import Decision from '../components/Decision.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';

  const MAX_ROWS = 2000;
  const { conflict }: { conflict: Conflict } = $props();
  const { path, mine, theirs, version } = $derived(conflict);
  const sized = (bytes: number) => `Not text: ${count(bytes, 'byte')}`;
  const rows = $derived(
    mine.text === undefined || theirs.text === undefined
      ? [{ mine: sized(mine.bytes), theirs: sized(theirs.bytes), differs: true }]
      : sideBySide(mine.text, theirs.text),
  );
  const action = new Action();
  const choose = (keep: Choice) =>
    action.run(() => call('remote.resolve', { agentId: agent.id, path, keep, version }));
</script>

<Decision label={path}>
  {#snippet icon()}<MonitorSmartphone size={18} />{/snippet}
  {#snippet title()}{path} was changed on two computers.{/snippet}
  {#snippet about()}Both versions are safe. Until you choose, each computer uses its own, and the file is not
    backed up from here.{/snippet}
  {#snippet answers()}
    <Button onclick={() => choose('mine')}>Keep mine</Button>
    <Button onclick={() => choose('theirs')}>Keep the other</Button>
    <Button kind="primary" busy={action.busy} onclick={() => choose('both')}>Keep both</Button>
  {/snippet}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls, which takes the keyboard's focus.) -->
  <div class="scroll" tabindex="0">
    <table>
      <thead><tr><th>This computer</th><th>The other computer</th></tr></thead>
      <tbody>
        {#each rows.slice(0, MAX_ROWS) as row, index (index)}
          <tr class={row.differs ? 'differs' : 'muted'}><td>{row.mine}</td><td>{row.theirs}</td></tr>
        {/each}
        {#if rows.length > MAX_ROWS}
          <tr><td colspan="2" class="muted">and {count(rows.length - MAX_ROWS, 'more line')}</td></tr>
        {/if}
      </tbody>
    </table>
  </div>
</Decision>
{#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}

<style>
  .scroll {
    max-height: 40vh;
    overflow: auto;
    outline-offset: -2px;
  }
  table {
    width: 100%;
    table-layout: fixed;
    border-collapse: collapse;
  }
  th {
    padding: 6px 14px;
    background: var(--sunken);
    color: var(--muted);
    font-size: var(--text-small);
    font-weight: 500;
    text-align: left;
  }
  td {
    padding: 2px 14px;
    font: var(--text-small) / 1.6 var(--font-mono);
    vertical-align: top;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  :is(th, td):last-child {
    border-left: 1px solid var(--line);
  }
  .differs {
    background: var(--warning-soft);
  }
</style>
