<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import FileText from '@lucide/svelte/icons/file-text';
  import Button from '../components/Button.svelte';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import Time from '../components/Time.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import BackupSummary from './BackupSummary.svelte';
  import ConflictList from './ConflictList.svelte';
  import Leaks from './Leaks.svelte';
  import LeftOut from './LeftOut.svelte';
  import Moving from './Moving.svelte';
  import Remote from './Remote.svelte';
  import { loadStatus } from './status.ts';

  const MAX_PENDING_SHOWN = 20;
  const backup = new Query(() => loadStatus(agent.id), ['backup.changed', 'files.changed']);
  const intro = $derived(
    backup.value?.sync.automatic === false
      ? 'The automatic backup is turned off, so Apus keeps a version only when you ask.'
      : 'Apus keeps a version of the workspace a few seconds after each change.',
  );
  const sync = new Action();
  const action = new Action();
  let outcome = $state('');

  function backUp() {
    void action.run(async () => {
      outcome = '';
      const { commit } = await call('backup.now', { agentId: agent.id });
      await backup.refresh();
      outcome = commit ? 'A new backup was made.' : 'Nothing has changed since the last backup.';
      if (backup.value?.sync.remote) void sync.run(() => call('remote.sync', { agentId: agent.id }));
    });
  }
</script>

<Page title="Backup" {intro}>
  {#snippet actions()}
    <Button kind="primary" busy={action.busy} onclick={backUp}>Back up now</Button>
  {/snippet}
  <Loaded query={backup}>
    {#snippet children(status)}
      <div class="stack">
        <BackupSummary {status} sync={status.sync} />
        {#if action.error && action.error !== status.problem}
          <Notice tone="danger">{action.error}</Notice>
        {:else if outcome && status.pending.length === 0}
          <Notice tone="good">{outcome}</Notice>
        {/if}
      </div>
      {#if status.sync.conflicts.length > 0}<Section title="Changed on two computers">
          <ConflictList />
        </Section>{/if}
      <Leaks />
      <Section title="Second copy and sync">
        <Remote status={status.sync} {sync} />
      </Section>
      {#if status.pending.length > 0}
        <Section title="Waiting for the next backup">
          <ul class="card rows">
            {#each status.pending.slice(0, MAX_PENDING_SHOWN) as path (path)}
              <li class="row"><FileText size={15} /><span class="truncate">{path}</span></li>
            {/each}
            {#if status.pending.length > MAX_PENDING_SHOWN}
              <li class="muted">and {count(status.pending.length - MAX_PENDING_SHOWN, 'more file')}</li>
            {/if}
          </ul>
        </Section>
      {/if}
      <!-- A file that holds a secret is listed above, with its way out. -->
      {const leftOut = $derived(status.skipped.filter(({ line }) => line === undefined))}
      {#if leftOut.length > 0}
        <Section title="Left out of the backup">
          <LeftOut files={leftOut} />
        </Section>
      {/if}
      <Section title="Recent backups">
        <ul class="card rows">
          {#each status.commits as commit (commit.id)}
            <li class="row">
              <span class="grow truncate" title={commit.message}>{commit.message.split('\n')[0]}</span>
              <span class="small muted"><Time at={commit.at} /></span>
            </li>
          {:else}
            <li><Empty icon={Archive} title="No backups yet">Each backup will be listed here.</Empty></li>
          {/each}
        </ul>
        <div class="row">
          <p class="grow small muted">
            To bring back one file or an earlier version of it, find it in Activity.
          </p>
          <Button kind="quiet" size="small" onclick={() => navigation.go('activity')}>Open Activity</Button>
        </div>
      </Section>
    {/snippet}
  </Loaded>
  <Moving />
</Page>

<style>
  li {
    padding: 10px 14px;
  }
</style>
