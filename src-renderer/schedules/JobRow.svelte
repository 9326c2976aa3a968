<script lang="ts">
  import Clock from '@lucide/svelte/icons/rotate-ccw-clock';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import { describeJobRules } from '../../src-main/contract/job-words.ts';
  import type { Job } from '../../src-main/contract/jobs.ts';
  import Badge, { type BadgeTone } from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { inZone } from './builder.ts';
  import History from './History.svelte';
  import JobBuilder from './JobBuilder.svelte';
  import JobPreview from './JobPreview.svelte';
  import RunStatus from './RunStatus.svelte';

  const { job, userZone }: { job: Job; userZone: string } = $props();

  const statuses: Record<Job['status'], [string, BadgeTone]> = {
    on: ['On', 'good'],
    paused: ['Paused', 'neutral'],
    failing: ['Paused after failures', 'danger'],
    finished: ['Finished', 'neutral'],
  };
  const about = $derived({ agentId: agent.id, id: job.id });
  const runningKey = $derived(job.lastRun?.status === 'running' ? job.lastRun.sessionKey : undefined);
  const [run, change] = [new Action(), new Action()];
  let open = $state<'edit' | 'enable' | 'remove' | 'history'>();
  const onclose = () => (open = undefined);

  const stop = (sessionKey: string) => change.run(() => call('chat.stop', { agentId: agent.id, sessionKey }));
</script>

<li aria-label={job.name}>
  <div class="row">
    <strong class="truncate">{job.name}</strong>
    <Badge tone={statuses[job.status][1]}>{statuses[job.status][0]}</Badge>
    <span class="grow"></span>
    <div class="row actions">
      {#if runningKey}
        <Button size="small" onclick={() => stop(runningKey)}>Stop</Button>
      {:else}
        <Button size="small" busy={run.busy} onclick={() => run.run(() => call('jobs.run', about))}>
          Run now
        </Button>
      {/if}
      {#if job.enabled}
        <Button size="small" onclick={() => change.run(() => call('jobs.disable', about))}>Pause</Button>
      {:else if job.status !== 'finished'}
        <Button size="small" onclick={() => (open = 'enable')}>Turn on</Button>
      {/if}
      <Button kind="quiet" size="small" icon={Clock} label="History" onclick={() => (open = 'history')} />
      <Button kind="quiet" size="small" icon={Pencil} label="Edit" onclick={() => (open = 'edit')} />
      <Button kind="quiet" size="small" icon={Trash} label="Remove" onclick={() => (open = 'remove')} />
    </div>
  </div>
  <p class="truncate muted">{job.message.slice(0, 200)}</p>
  <div class="row">
    <p class="grow">
      {job.when}{#if job.nextRunAt && job.schedule.kind !== 'at'}<span class="muted">
          &nbsp;· next on {inZone(job.nextRunAt, userZone)}
        </span>{/if}
    </p>
    {#if job.lastRun}<span class="small muted">Last run</span><RunStatus status={job.lastRun.status} />{/if}
  </div>
  {#if job.reason && job.status !== 'finished'}<p class="small muted">{worded(job.reason)}</p>{/if}
  {#if run.error ?? change.error}<Notice tone="danger">{run.error ?? change.error}</Notice>{/if}
</li>

{#if open === 'edit'}
  <JobBuilder {job} {userZone} {onclose} />
{:else if open === 'history'}
  <Dialog title="History of {job.name}" wide {onclose}>
    <div class="stack"><History jobId={job.id} zone={userZone} /></div>
  </Dialog>
{:else if open === 'enable'}
  <Confirm title="Turn on {job.name}?" verb="Turn on" onconfirm={() => call('jobs.enable', about)} {onclose}>
    <p class="verbatim task">{job.message}</p>
    <JobPreview of={{ id: job.id }} />
    <p class="muted">{describeJobRules(job)} If it is on at another computer too, both will run it.</p>
  </Confirm>
{:else if open === 'remove'}
  <Confirm
    title="Remove {job.name}?"
    verb="Remove"
    danger
    onconfirm={() => call('jobs.remove', about)}
    {onclose}
  >
    <p>It will not run again. You can bring it back from Activity.</p>
  </Confirm>
{/if}

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 12px 16px;
  }
  .actions {
    gap: 6px;
  }
  p {
    overflow-wrap: anywhere;
  }
  .task {
    border-radius: var(--radius);
  }
</style>
