<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Play from '@lucide/svelte/icons/play';
  import type { Approval } from '../../src-main/contract/approvals.ts';
  import {
    describeEmpty,
    describeResult,
    describeTiming,
    runPurposes,
    stateNames,
  } from '../../src-main/contract/background-words.ts';
  import type { RunStatus } from '../../src-main/contract/background.ts';
  import { kindNames } from '../../src-main/contract/spend-words.ts';
  import ApprovalCard from '../chat/ApprovalCard.svelte';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import Time from '../components/Time.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import BackgroundSettings from './BackgroundSettings.svelte';

  const { status, onchange }: { status: RunStatus; onchange: () => Promise<void> } = $props();
  const { run, file, last, problem, forecast } = $derived(status);
  const about = $derived({ agentId: agent.id, run });
  const isOff = $derived(status.state === 'off');
  const runningKey = $derived(last?.outcome === 'running' ? last.sessionKey : undefined);
  const tones = {
    off: 'neutral',
    empty: 'neutral',
    no_model: 'warning',
    paused: 'warning',
    on: 'good',
  } as const;
  const [action, running] = [new Action(), new Action()];
  let isEditing = $state(false);

  const question = new Query(async (): Promise<Approval | undefined> => {
    if (!runningKey) return undefined;
    const { turns } = await call('sessions.get', { agentId: agent.id, sessionKey: runningKey });
    return turns.at(-1)?.approval;
  }, ['turn.updated']);

  const openFile = () =>
    action.run(async () => navigation.openFile(await call('background.createFile', about)));
  const turnOff = () =>
    action.run(() => call('background.set', { ...about, enabled: false }).finally(onchange));
  const resume = () => action.run(() => call('background.resume', about).finally(onchange));
  const runNow = () => running.run(() => call('background.run', about).finally(onchange));
  const stop = (sessionKey: string) => action.run(() => call('chat.stop', { agentId: agent.id, sessionKey }));
</script>

<li class="stack" aria-label={kindNames[run]}>
  <div class="row">
    <div class="grow">
      <p class="row">
        <strong>{kindNames[run]}</strong><Badge tone={tones[status.state]}>{stateNames[status.state]}</Badge>
      </p>
      <p class="muted">{runPurposes[run]}</p>
    </div>
    {#if isOff}
      <Button size="small" onclick={() => (isEditing = true)}>Turn on…</Button>
    {:else}
      {#if status.every}<Button size="small" onclick={() => (isEditing = true)}>Change…</Button>{/if}
      <Button size="small" onclick={turnOff}>Turn off</Button>
    {/if}
  </div>
  {#if !isOff}
    <div class="small">
      <p>{describeTiming(status)}.</p>
      <p class="muted">
        {#if status.state === 'empty'}{describeEmpty(file.path)} With tasks:{/if}
        {forecast.words}
      </p>
    </div>
  {/if}
  {#if problem}
    <Notice tone="warning" title="Paused until this is mended">
      {worded(problem)}
      {#snippet actions()}<Button size="small" onclick={resume}>Resume</Button>{/snippet}
    </Notice>
  {:else if last}
    <p class={['last small', last.outcome]}>
      <span class="muted"><Time at={last.at} /> ·</span>
      {describeResult(last)}
    </p>
  {/if}
  {#if runningKey && question.value}<ApprovalCard approval={question.value} />{/if}
  {#if action.error ?? running.error}<Notice tone="danger">{action.error ?? running.error}</Notice>{/if}
  <div class="actions row">
    <Button size="small" kind="quiet" icon={FileText} onclick={openFile}>
      {file.exists ? 'Open' : 'Write'}
      {file.path}
    </Button>
    {#if runningKey}
      <Button size="small" kind="quiet" onclick={() => stop(runningKey)}>Stop</Button>
    {:else if !isOff && status.state !== 'empty'}
      <Button size="small" kind="quiet" icon={Play} busy={running.busy} onclick={runNow}>Run now</Button>
    {/if}
    {#if last?.sessionKey && !runningKey}
      {const sessionKey = $derived(last.sessionKey)}
      <Button size="small" kind="quiet" onclick={() => navigation.openConversation(sessionKey)}>
        See what it did
      </Button>
    {/if}
  </div>
  {#if isEditing}<BackgroundSettings {status} {onchange} onclose={() => (isEditing = false)} />{/if}
</li>

<style>
  li {
    gap: 8px;
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
  .last {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .failed {
    color: var(--danger);
  }
  .actions {
    gap: 2px;
    margin-left: -8px;
  }
</style>
