<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import { DENIED } from '../../src-main/contract/denied.ts';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Fold from '../components/Fold.svelte';
  import { navigation } from '../state/navigation.svelte.ts';
  import Attached from './Attached.svelte';
  import { describeTool, type ToolPart } from './tools.ts';

  /** `running` is the turn's state: a call left running by a turn that has ended will never finish. */
  const { part, running, onopen }: { part: ToolPart; running: boolean; onopen: () => void } = $props();
  const tool = $derived(describeTool(part));
</script>

<div class="tool card" role="group" aria-label="{tool.verb} {tool.about}">
  <Fold>
    {#snippet summary()}
      <tool.icon size={14} />
      <span class="verb">{tool.verb}</span>
      <span class="grow truncate muted">{tool.about}</span>
      {#if part.status === 'running' && running}
        <LoaderCircle size={14} class="spin" aria-label="Working" />
      {:else if part.status === 'running'}
        <Badge>Not finished</Badge>
      {:else if part.status === 'failed' && part.output.startsWith(DENIED)}
        <Badge>Not allowed</Badge>
      {:else if part.status === 'failed'}
        <Badge tone="danger">Failed</Badge>
      {:else if part.status === 'proposed'}
        <Badge tone="accent">Proposed</Badge>
      {:else if tool.saves}
        <Badge tone="good">Saved</Badge>
      {/if}
    {/snippet}
    {#snippet beside()}
      {#if part.status === 'proposed'}
        <Button size="small" onclick={() => navigation.go('activity')}>Review</Button>
      {:else if part.name === 'cron' && part.status === 'done'}
        <Button kind="quiet" size="small" onclick={() => navigation.go('schedules')}>Open Schedules</Button>
      {:else if part.subagent}
        <Button size="small" onclick={onopen}>See its work</Button>
      {/if}
    {/snippet}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls, which takes the keyboard's focus.) -->
    <dl class="small" tabindex="0">
      {#each tool.fields as { key, label, text, isCode } (key)}
        <dt class="muted">{label}</dt>
        <dd class={{ isCode }}>{text}</dd>
      {/each}
      {#if part.output}
        <dt class="muted">Result</dt>
        <dd class={{ isCode: part.name === 'exec' }}>{tool.result}</dd>
      {/if}
      {#each part.attachments ?? [] as file, index (index)}
        <dt class="muted">File</dt>
        <dd><Attached {file} /></dd>
      {/each}
    </dl>
  </Fold>
</div>

<style>
  .tool {
    --fold-height: 34px;
  }
  .verb {
    font-weight: 500;
    white-space: nowrap;
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px 14px;
    max-height: 280px;
    margin: 0;
    overflow-y: auto;
    padding: 10px 12px;
    outline-offset: -2px;
    background: var(--sunken);
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .isCode {
    font-family: var(--font-mono);
  }
</style>
