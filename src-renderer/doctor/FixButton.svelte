<!-- A fix shows its diff before it changes anything. With no finding, it is all the safe fixes. -->
<script lang="ts">
  import type { Finding } from '../../src-main/contract/doctor.ts';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import FileChange from '../activity/FileChange.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';

  interface Props {
    label: string;
    finding?: Finding;
    onfixed: (problems: string[]) => Promise<void>;
  }
  const { label, finding, onfixed }: Props = $props();
  const action = new Action();
  let fixes = $state.raw<Output<'doctor.fix'>['fixes']>();

  const fix = async (dryRun: boolean) =>
    (await call('doctor.fix', { dryRun, only: $state.snapshot(finding) })).fixes;
  const preview = () => action.run(async () => (fixes = await fix(true)));
  const apply = async () =>
    onfixed(
      (await fix(false)).flatMap((each) => (each.problem ? `Not done: ${each.fix}. ${each.problem}` : [])),
    );
</script>

<span class="button">
  <Button
    size="small"
    kind={finding ? 'plain' : 'primary'}
    title={label}
    busy={action.busy}
    onclick={preview}
  >
    <span class="truncate">{label}</span>
  </Button>
</span>
{#if action.error}<span role="alert">{action.error}</span>{/if}

{#if fixes}
  <Confirm title="What will change" verb="Apply" wide onconfirm={apply} onclose={() => (fixes = undefined)}>
    {#each fixes as { fix: title, files, problem }, index (index)}
      <h3>{title}</h3>
      {#if problem}<Notice tone="warning">{worded(problem)}</Notice>{/if}
      {#each files as file, at (at)}
        <div class="card">
          <p class="small">{file.path}</p>
          <FileChange {file} />
        </div>
      {/each}
    {:else}
      <p>There is nothing left to fix.</p>
    {/each}
  </Confirm>
{/if}

<style>
  .button,
  .button :global(button) {
    max-width: 100%;
  }
  .card {
    overflow: hidden;
  }
  .card p {
    padding: 6px 12px 4px;
  }
</style>
