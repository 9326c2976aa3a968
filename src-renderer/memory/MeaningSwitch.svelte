<!-- Switches search by meaning on and off, and shows its download and its reading. -->
<script lang="ts">
  import { megabytes, sentAway } from '../../src-main/contract/meaning.ts';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Switch from '../components/Switch.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const status = new Query(
    () => call('meaning.status', { agentId: agent.id }),
    ['config.changed', 'memory.changed'],
  );
  const starting = new Action();
  const stopping = new Action();
  const phase = $derived(status.value?.state);
  const isWorking = $derived(starting.busy || phase === 'downloading' || phase === 'indexing');
  const isOn = $derived(!stopping.busy && (starting.busy || phase !== 'off'));
  const error = $derived(stopping.error ?? starting.error);

  const run = (action: Action, work: () => Promise<unknown>) => {
    starting.error = stopping.error = undefined;
    return action.run(() => work().finally(status.refresh));
  };
  const start = () => run(starting, () => call('meaning.index', { agentId: agent.id }));
  const readAgain = () =>
    run(starting, async () => {
      await call('memory.index', { agentId: agent.id, rebuild: true });
      await call('meaning.index', { agentId: agent.id });
    });
  const stop = () => run(stopping, () => call('meaning.set', { enabled: false }));
  const remove = () => run(stopping, () => call('meaning.remove', {}));

  // The work may be another process's, which sends no events.
  $effect(() => {
    if (!isWorking && phase !== 'behind') return;
    const timer = setInterval(() => void status.refresh(), isWorking ? 300 : 3000);
    return () => clearInterval(timer);
  });
</script>

<Loaded query={status}>
  {#snippet children({ state, sentTo, download, passages })}
    {const isDownloaded = $derived(download.done === download.total)}
    {const read = $derived(`${passages.done.toLocaleString('en')} of ${passages.total.toLocaleString('en')}`)}
    <Switch label="Search by meaning" {isOn} onchange={isOn ? stop : start}>
      {#snippet about()}
        Finds a note even in other words: “car” finds “the Toyota”.
        {#if sentTo}
          {sentAway(sentTo)}
        {:else}
          {isDownloaded ? 'It' : `It needs one download of ${megabytes(download.total)},`} runs on this computer{isDownloaded
            ? ''
            : ','} and works best in English.
        {/if}
      {/snippet}
      {#snippet beside()}
        {#if !isOn && isDownloaded}
          <Button size="small" kind="quiet" onclick={remove}>Free {megabytes(download.total)}</Button>
        {/if}
      {/snippet}
      {#if error}
        <Notice tone="danger">
          {worded(error)} Search by keywords still works.
          {#snippet actions()}
            {#if starting.error}<Button size="small" onclick={start}>Try again</Button>{/if}
          {/snippet}
        </Notice>
      {:else if isOn && isWorking}
        {const isDownloading = $derived(!sentTo && !isDownloaded)}
        {const { done, total } = $derived(isDownloading ? download : passages)}
        <label class="stack progress small muted">
          {isDownloading
            ? `Downloading: ${megabytes(done)} of ${megabytes(total)}`
            : `Reading your notes: ${read}. You can search meanwhile.`}
          <progress value={done} max={total || 1}></progress>
        </label>
      {:else if state === 'missing'}
        <Notice tone="warning">
          Its download is missing, so search uses keywords alone.
          {#snippet actions()}<Button size="small" onclick={start}>Download</Button>{/snippet}
        </Notice>
      {:else if state === 'behind'}
        <div class="row">
          <p class="grow small muted">{read} notes are read. The rest follow in the background.</p>
          <Button size="small" onclick={start}>Read now</Button>
        </div>
      {:else if state === 'ready'}
        <div class="row">
          <p class="grow small muted" role="status">Ready. All your notes are read.</p>
          <Button size="small" kind="quiet" onclick={readAgain}>Read again</Button>
        </div>
      {/if}
    </Switch>
  {/snippet}
</Loaded>

<style>
  .progress {
    gap: 4px;
  }
  progress {
    width: 100%;
  }
</style>
