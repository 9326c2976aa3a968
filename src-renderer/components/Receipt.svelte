<!-- What a prompt holds, what it leaves out and why. -->
<script lang="ts">
  import type { Receipt } from '../../src-main/contract/context.ts';
  import { count } from '../lib/format.ts';
  import Fold from './Fold.svelte';
  import ReceiptRow from './ReceiptRow.svelte';

  interface Props {
    receipt: Receipt;
    /** A past turn's receipt offers no ways out, since its files may have changed. */
    isCurrent?: boolean;
    /** What else went with the prompt. */
    besides?: { label: string; tokens: number }[];
  }
  const { receipt, isCurrent = false, besides = [] }: Props = $props();

  const HUE_STEP_DEGREES = 47;
  const sent = $derived(receipt.files.filter((file) => file.tokens > 0));
  // What can be put right comes first.
  const isMendable = ({ status }: (typeof receipt.files)[number]) =>
    Number(isCurrent && status === 'blocked');
  const listed = $derived(receipt.files.toSorted((one, other) => isMendable(other) - isMendable(one)));
  const ownTokens = $derived(Math.max(0, receipt.tokens - sent.reduce((sum, file) => sum + file.tokens, 0)));
  const others = $derived(
    [{ label: 'Apus’s own instructions', tokens: ownTokens }, ...besides]
      .map((part, index) => ({
        ...part,
        grey: `color-mix(in srgb, var(--text) ${18 + index * 18}%, var(--surface))`,
      }))
      .filter(({ tokens }) => tokens > 0),
  );
  const total = $derived(besides.reduce((sum, { tokens }) => sum + tokens, receipt.tokens));
  const colours = $derived(
    new Map(
      sent.map(({ path }, index) => [
        path,
        `oklch(from var(--theme) 0.68 0.13 calc(h + ${index * HUE_STEP_DEGREES}) / 1)`,
      ]),
    ),
  );
</script>

<div class="stack">
  <div class="row">
    <strong class="grow">About {count(total, 'token')}</strong>
    <span class="small muted">A token is about three quarters of a word</span>
  </div>
  <div class="bar" role="img" aria-label="What fills the prompt; the list below gives each size">
    {#each sent as file (file.path)}
      <span
        style:flex={file.tokens}
        style:background={colours.get(file.path)}
        title="{file.path}: {count(file.tokens, 'token')}"
      ></span>
    {/each}
    {#each others as { label, tokens, grey } (label)}
      <span style:flex={tokens} style:background={grey} title="{label}: {count(tokens, 'token')}"></span>
    {/each}
  </div>
  <ul class="card rows" aria-label="Files in the prompt">
    {#each listed as file (file.path)}
      <ReceiptRow {file} {isCurrent} colour={colours.get(file.path)} />
    {/each}
    {#each others as { label, tokens, grey } (label)}
      <li class="own row muted">
        <span class="swatch" style:background={grey}></span>
        <span class="grow">{label}</span>
        <span class="small">{count(tokens, 'token')}</span>
      </li>
    {/each}
  </ul>
  <div class="card">
    <Fold>
      {#snippet summary()}The exact prompt{/snippet}
      <pre class="verbatim">{receipt.prompt}</pre>
    </Fold>
  </div>
</div>

<style>
  .bar {
    display: flex;
    gap: 2px;
    height: 10px;
    margin: -4px 0 4px;
    overflow: hidden;
    border-radius: 5px;
  }
  .bar span,
  .swatch {
    min-width: 3px;
  }
  .own {
    padding: 10px 14px;
  }
  .swatch {
    width: 10px;
    height: 10px;
    border-radius: 3px;
  }
</style>
