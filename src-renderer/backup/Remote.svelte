<script lang="ts">
  import Cloud from '@lucide/svelte/icons/cloud';
  import HardDrive from '@lucide/svelte/icons/hard-drive';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { RemoteStatus } from '../../src-main/contract/remote.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Notice from '../components/Notice.svelte';
  import Time from '../components/Time.svelte';
  import type { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import RemoteSetUp from './RemoteSetUp.svelte';

  const { status, sync }: { status: RemoteStatus; sync: Action } = $props();
  const { remote, problem, blocked } = $derived(status);
  const Place = $derived(remote && remote.kind !== 'folder' ? Cloud : HardDrive);

  let dialog = $state<'set-up' | 'remove' | 'join'>();
  let replacing = $state<string>();
  const close = () => (dialog = replacing = undefined);
  // A failure is kept in the status, and shown from there for as long as it lasts.
  const syncNow = () => void sync.run(() => call('remote.sync', { agentId: agent.id }));
</script>

<div class="card place row">
  <span class="muted"><Place size={18} /></span>
  {#if remote}
    <div class="grow">
      <p class="truncate" title={remote.url}>{remote.url}</p>
      <p class="small muted">
        {#if remote.syncedAt}Synced <Time at={remote.syncedAt} />{:else}Not synced yet{/if}
        {#if remote.unsent > 0}· {count(remote.unsent, 'backup')} to send{/if}
      </p>
    </div>
    <Button kind="quiet" onclick={() => (dialog = 'remove')}>Disconnect</Button>
    <Button icon={RefreshCw} busy={sync.busy} onclick={syncNow}>Sync now</Button>
  {:else}
    <div class="grow">
      <p>This backup is on this computer only.</p>
      <p class="small muted">
        A second copy somewhere private saves your agent if this computer is lost, and lets you use the same
        agent on another.
      </p>
    </div>
    <Button onclick={() => (dialog = 'set-up')}>Add a second copy</Button>
  {/if}
</div>

{#if problem}
  <Notice tone={problem.kind === 'offline' ? 'info' : 'warning'}>
    {#if problem.kind === 'diverged'}
      The second copy holds a different agent, or has lost backups that it had. Your files here are untouched.
      Join the two to keep the files of both, or use another place.
    {:else}
      {worded(problem.message)}
    {/if}
    {#if problem.kind === 'offline' && status.automatic}Apus tries again by itself.{/if}
    {#snippet actions()}
      {#if problem.kind === 'diverged'}
        <Button size="small" onclick={() => (dialog = 'join')}>Join the two</Button>
      {/if}
      <Button size="small" onclick={() => (dialog = 'set-up')}>
        {problem.kind === 'denied' && remote?.kind === 'https' ? 'Enter a new token' : 'Use another place'}
      </Button>
    {/snippet}
  </Notice>
{/if}

{#if blocked.length > 0}
  <ul class="card rows" aria-label="Not brought to this computer">
    {#each blocked as { path, reason } (path)}
      <li class="place row">
        <div class="grow">
          <p class="truncate">{path}</p>
          <p class="small muted">Safe in the second copy, but not brought here. {reason}</p>
        </div>
        <Button size="small" onclick={() => (replacing = path)}>Keep mine</Button>
      </li>
    {/each}
  </ul>
{/if}

{#if dialog === 'set-up'}
  <RemoteSetUp
    address={problem?.kind === 'denied' ? remote?.url : undefined}
    onconnected={syncNow}
    onclose={close}
  />
{:else if dialog === 'remove'}
  <Confirm
    title="Disconnect the second copy?"
    verb="Disconnect"
    onconfirm={() => call('remote.remove', { agentId: agent.id })}
    onclose={close}
  >
    <p>Nothing is deleted, here or there. From now on, backups stay on this computer.</p>
  </Confirm>
{:else if dialog === 'join'}
  <Confirm
    title="Join the two?"
    verb="Join"
    risky
    onconfirm={() => call('remote.sync', { agentId: agent.id, join: true })}
    onclose={close}
  >
    <p>
      Do this only if you know why the second copy is different. Its files are added to this agent, and this
      agent's are sent there. None of yours is deleted, and where two versions clash, you choose.
    </p>
  </Confirm>
{:else if replacing}
  {const path = $derived(replacing)}
  <Confirm
    title="Keep this computer's version?"
    verb="Keep mine"
    danger
    onconfirm={() => call('remote.resolve', { agentId: agent.id, path, keep: 'mine' })}
    onclose={close}
  >
    <p>Your other computers will get {path} as it is here. If it is not here, they lose it too.</p>
  </Confirm>
{/if}

<style>
  .place {
    gap: 12px;
    padding: 12px 14px;
  }
  span {
    display: flex;
  }
</style>
