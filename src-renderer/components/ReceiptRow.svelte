<script lang="ts">
  import type { ReceiptFile } from '../../src-main/contract/context.ts';
  import WayOut from '../context/WayOut.svelte';
  import { worded } from '../lib/api.ts';
  import { count, lineRanges } from '../lib/format.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Badge, { type BadgeTone } from './Badge.svelte';

  const { file, colour, isCurrent }: { file: ReceiptFile; colour: string | undefined; isCurrent: boolean } =
    $props();

  const statuses: Record<ReceiptFile['status'], { label: string; tone: BadgeTone }> = {
    included: { label: 'Sent', tone: 'good' },
    truncated: { label: 'Partly sent', tone: 'warning' },
    blocked: { label: 'Blocked', tone: 'danger' },
    missing: { label: 'No file', tone: 'neutral' },
    withheld: { label: 'Not sent', tone: 'neutral' },
  };
  const status = $derived(statuses[file.status]);
  const leftOut = $derived(lineRanges(file.leftOut));

  function open() {
    if (/^skills$|skill\.md$/i.test(file.path)) navigation.go('skills');
    else navigation.openFile({ path: file.path, line: file.flags?.[0]?.line ?? file.leftOut[0]?.from });
  }
</script>

<li class="row">
  <span class={['swatch', { hollow: !colour }]} style:background={colour}></span>
  <div class="grow">
    <button type="button" title="Open this file" onclick={open}>
      {file.path}
    </button>
    <p class="small muted">
      {worded(file.reason)}
      {#if leftOut}<span class={{ cut: status.tone === 'warning' || status.tone === 'danger' }}>
          Left out: {leftOut}.
        </span>{/if}
    </p>
    {#if isCurrent}<WayOut {file} />{/if}
  </div>
  <Badge tone={status.tone}>{status.label}</Badge>
  <span class="size small muted" title={count(file.chars, 'character')}>
    {file.tokens > 0 ? count(file.tokens, 'token') : '–'}
  </span>
</li>

<style>
  li {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .swatch {
    align-self: flex-start;
    width: 10px;
    height: 10px;
    margin-top: 5px;
    border-radius: 3px;
  }
  .hollow {
    border: 1px solid var(--line-strong);
  }
  button {
    font-weight: 500;
  }
  button:hover {
    text-decoration: underline;
  }
  .cut {
    color: var(--warning);
  }
  .size {
    min-width: 78px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
