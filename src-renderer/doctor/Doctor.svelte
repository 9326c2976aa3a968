<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { DoctorArea, Finding } from '../../src-main/contract/doctor.ts';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Page from '../components/Page.svelte';
  import Time from '../components/Time.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import AreaRow from './AreaRow.svelte';
  import ConfigEditor from './ConfigEditor.svelte';
  import FindingNotice from './FindingNotice.svelte';
  import FixButton from './FixButton.svelte';

  const { canOpenFiles = true }: { canOpenFiles?: boolean } = $props();
  const report = new Query(() => call('doctor.run', {}), ['config.changed', 'gateway.changed']);
  const [testing, undoing, copying] = [new Action(), new Action(), new Action()];
  let leftOver = $state.raw<string[]>([]);
  let configLine = $state<number>();
  let copied = $state<string>();
  const failures = $derived([
    ...leftOver,
    ...[testing, undoing, copying].flatMap(({ error }) => error ?? []),
  ]);

  function worstFirst<Check extends { area: DoctorArea }>(checks: Check[], findings: Finding[]): Check[] {
    const weights = { error: 2, warning: 1, info: 0 };
    const weightOf = ({ area }: Check) =>
      findings.reduce(
        (worst, each) => (each.area === area ? Math.max(worst, weights[each.severity]) : worst),
        0,
      );
    return checks.toSorted((one, other) => weightOf(other) - weightOf(one));
  }

  function settle(problems: string[]) {
    leftOver = problems;
    return report.refresh();
  }

  async function undo() {
    const { undone } = await call('doctor.undo', {});
    await settle(undone.flatMap(({ fix, problem }) => (problem ? `Not undone: ${fix}. ${problem}` : [])));
  }

  async function copy(markdown: string) {
    await navigator.clipboard.writeText(markdown);
    copied = markdown;
  }

  // A test costs tokens, so it is no part of what is checked again by itself.
  const testModel = async () => (report.value = await call('doctor.run', { model: true }));
</script>

<Page title="Doctor" intro="Checks that each part of Apus is in working order.">
  {#snippet actions()}
    {const markdown = $derived(report.value?.markdown ?? '')}
    <Button
      icon={copied === markdown ? Check : Copy}
      title="As Markdown, with secrets removed"
      disabled={!markdown}
      onclick={() => copying.run(() => copy(markdown))}
    >
      {copied === markdown ? 'Copied' : 'Copy report'}
    </Button>
    <Button icon={RefreshCw} busy={report.loading} onclick={() => settle([])}>Check again</Button>
  {/snippet}

  <Loaded query={report} label="Checking">
    {#snippet children({ checks, findings, lastFixes, configPath })}
      {const problems = $derived(findings.filter(({ severity }) => severity !== 'info').length)}
      {const fixable = $derived(findings.filter(({ fix, fixOnRequest }) => fix && !fixOnRequest).length)}
      <div class="stack">
        <Notice tone={problems === 0 ? 'good' : 'warning'}>
          {problems === 0 ? 'No problems found.' : `${count(problems, 'thing')} to look at.`}
          {#snippet actions()}
            {#if fixable > 1}<FixButton label="Review {fixable} safe fixes" onfixed={settle} />{/if}
          {/snippet}
        </Notice>
        {#each failures as failure, index (index)}<Notice tone="danger">{worded(failure)}</Notice>{/each}
        {#if lastFixes}
          <Notice>
            Fixed <Time at={lastFixes.at} />: {lastFixes.fixes.join('; ')}.
            {#snippet actions()}
              <Button size="small" busy={undoing.busy} onclick={() => undoing.run(undo)}>Undo</Button>
            {/snippet}
          </Notice>
        {/if}
        <ul class="card rows" aria-label="Checks">
          {#each worstFirst(checks, findings) as { area, summary, skipped } (area)}
            {const own = $derived(findings.filter((finding) => finding.area === area))}
            <AreaRow {area} {summary} {skipped} findings={own}>
              {#snippet action()}
                {#if area === 'model' && agent.status?.model}
                  <Button size="small" busy={testing.busy} onclick={() => testing.run(testModel)}>
                    Test the model
                  </Button>
                {:else if area === 'gateway' && !skipped && own.length === 0 && ['stopped', 'failed'].includes(gateway.status.state)}
                  <Button size="small" onclick={gateway.start}>Start it</Button>
                {/if}
              {/snippet}
              {#each own as finding, index (`${index} ${finding.message}`)}
                <FindingNotice
                  {finding}
                  {configPath}
                  {canOpenFiles}
                  oneditconfig={(line) => (configLine = line)}
                  onfixed={settle}
                />
              {/each}
            </AreaRow>
          {/each}
        </ul>
      </div>
    {/snippet}
  </Loaded>
</Page>

{#if configLine}<ConfigEditor line={configLine} onclose={() => (configLine = undefined)} />{/if}
