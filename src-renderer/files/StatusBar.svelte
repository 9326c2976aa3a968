<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Eye from '@lucide/svelte/icons/eye';
  import type { Audience } from '../../src-main/contract/common.ts';
  import type { DraftReport } from '../../src-main/contract/context.ts';
  import { audienceOptions, audiences } from '../context/audiences.ts';
  import { count } from '../lib/format.ts';
  import type { FileBuffer } from './file-buffer.svelte.ts';

  interface Props {
    buffer: FileBuffer;
    report: DraftReport | undefined;
    audience: Audience;
  }
  let { buffer, report, audience = $bindable() }: Props = $props();
  const NEARLY_FULL = 0.9;

  const fill = ({ chars, maxChars }: DraftReport['total']) =>
    `${chars.toLocaleString('en')} of ${count(maxChars, 'character')}`;

  function fateOf({ file, skill, audience }: DraftReport): string {
    if (file) return file.status === 'blocked' ? 'This version is blocked.' : file.reason;
    if (audience !== 'main') return 'It is not sent here.';
    if (skill)
      return skill.status === 'ready' ? 'Its name and description are sent.' : 'This skill is not in use.';
    return 'Not sent by itself; your agent can look it up.';
  }
</script>

<footer class="row small muted">
  <label class="row" title={audiences[audience].detail}>
    <Eye size={14} />
    <select aria-label="See what your agent gets" bind:value={audience}>
      {#each audienceOptions as { value, label } (value)}<option {value}>{label}</option>{/each}
    </select>
    <ChevronDown size={13} />
  </label>
  {#if report?.size && report.file}
    {const { size, file, total } = $derived(report)}
    {const share = $derived(size ? size.chars / size.maxChars : 0)}
    <div
      class={['meter', { full: share > NEARLY_FULL || file?.status === 'truncated' }]}
      role="meter"
      aria-label="Room used"
      aria-valuemin={0}
      aria-valuemax={report.size.maxChars}
      aria-valuenow={Math.min(report.size.chars, report.size.maxChars)}
      aria-valuetext={fill(report.size)}
    >
      <span style:width="{Math.min(1, share) * 100}%"></span>
    </div>
    <span
      class="grow truncate"
      title="{report.file.reason} About {count(report.file.tokens, 'token')}. All files together: {fill(
        total,
      )}."
    >
      {fill(report.size)}{report.audience === audience ? '' : ', for its own run only'}
    </span>
  {:else}
    <span class="grow truncate" title={report && fateOf(report)}>{report && fateOf(report)}</span>
  {/if}
  <span role="status" aria-label="Save state">
    {#if buffer.dirty}Unsaved{:else if buffer.exists}Saved{/if}
  </span>
</footer>

<style>
  footer {
    flex: none;
    height: 34px;
    padding: 0 16px 0 12px;
    border-top: 1px solid var(--line);
    font-variant-numeric: tabular-nums;
  }
  label {
    gap: 2px;
    padding: 0 4px 0 8px;
    border-radius: var(--radius-small);
  }
  label:hover {
    background: var(--hover);
  }
  select {
    field-sizing: content;
    height: 26px;
    margin-right: -18px;
    padding: 0 20px 0 4px;
    appearance: none;
    cursor: pointer;
    border: 0;
    border-radius: var(--radius-small);
    background: none;
    color: var(--text);
    font: inherit;
    font-weight: 500;
  }
  label > :global(svg) {
    pointer-events: none;
  }
  option {
    background: var(--raised);
  }
  .meter {
    flex: none;
    width: 64px;
    height: 5px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line-strong);
  }
  .meter span {
    display: block;
    height: 100%;
    background: var(--accent-text);
    transition: width var(--quick);
  }
  .full span {
    background: var(--warning);
  }
</style>
