<!-- Choosing another product's folder, seeing the plan, importing, and taking it back. -->
<script lang="ts">
  import { productNames, type ImportReport, type ImportRequest } from '../../src-main/contract/migrate.ts';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import ImportPlan from './ImportPlan.svelte';
  import ImportSources from './ImportSources.svelte';

  /** `onimported` is called once the owner has read the result. */
  const { onimported }: { onimported?: (agentId: string) => void } = $props();
  const action = new Action();
  let report = $state.raw<ImportReport>();
  let undone = $state.raw<Output<'migrate.undo'>>();
  let toUndo = $state<string>();
  let refresh = false;
  const product = $derived(report && productNames[report.product]);

  function look(request: ImportRequest) {
    undone = undefined;
    void action.run(async () => {
      const plan = await call('migrate.plan', request);
      refresh = !!request.refresh || plan.status === 'already';
      report = plan.status === 'already' ? await call('migrate.plan', { ...request, refresh }) : plan;
    });
  }

  const run = () =>
    action.run(async () => {
      report = await call('migrate.run', { from: report?.product, source: report?.source, refresh });
    });

  function leave() {
    const agentId = report?.status === 'imported' ? report.agents[0]?.id : undefined;
    report = action.error = undefined;
    if (agentId) onimported?.(agentId);
  }

  async function undo() {
    undone = await call('migrate.undo', {});
    report = undefined;
  }
</script>

<div class="stack">
  {#if report}
    {#if report.status === 'imported'}
      <Notice tone="good" title="Imported from {product}">Its folder was not changed.</Notice>
    {:else if report.status === 'planned'}
      <p>This will come over from {product}. Its folder is only read, and you can undo the import.</p>
    {:else}
      <Notice title="Nothing new">There are no changes to bring over from {product}.</Notice>
    {/if}
    <ImportPlan {report} />
    {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
    <footer class="row">
      {#if report.status === 'planned'}
        <Button disabled={action.busy} onclick={leave}>Back</Button>
        <Button kind="primary" busy={action.busy} onclick={run}>Import</Button>
      {:else}
        {#if report.status === 'imported'}
          <Button onclick={() => (toUndo = `what came from ${product}`)}>Undo…</Button>
        {/if}
        <Button kind="primary" onclick={leave}>Done</Button>
      {/if}
    </footer>
  {:else}
    {#if undone}
      <Notice tone={undone.kept.length > 0 ? 'warning' : 'good'} title="Took back {undone.undone}">
        {#each undone.kept as { reason } (reason)}<p>{reason}</p>{:else}Everything is as it was before.{/each}
      </Notice>
    {/if}
    <ImportSources busy={action.busy} onchoose={look} onundo={(what) => (toUndo = what)} />
    {#if action.busy}<Loading label="Reading the folder" />{/if}
    {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
  {/if}
</div>

{#if toUndo}
  <Confirm
    title="Undo the import?"
    verb="Undo the import"
    danger
    onconfirm={undo}
    onclose={() => (toUndo = undefined)}
  >
    <p>This takes back {toUndo}. Anything that you have changed here since stays.</p>
  </Confirm>
{/if}

<style>
  footer {
    justify-content: end;
  }
</style>
