<script lang="ts">
  import type { SafetySettings } from '../../src-main/contract/approvals.ts';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import Segments from '../components/Segments.svelte';
  import Time from '../components/Time.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const safety = new Query(() => call('safety.get', { agentId: agent.id }), ['config.changed']);
  const allowed = new Query(() => call('approvals.list', { agentId: agent.id }), ['turn.updated']);
  const action = new Action();

  const set = (change: Partial<SafetySettings>) =>
    action.run(() => call('safety.set', { agentId: agent.id, ...change }).finally(safety.refresh));
  const revoke = (id: number) =>
    action.run(() => call('approvals.revoke', { agentId: agent.id, id }).finally(allowed.refresh));

  // Each is a value, its label, and what it means.
  type Choice<Value> = readonly [Value, string, string];
  const reaches: Choice<'near' | 'anywhere'>[] = [
    ['near', 'Chosen folders', 'Only its workspace, and a folder that you choose in a chat.'],
    ['anywhere', 'Anywhere', 'Any of your files, without asking, except Apus’s own and other agents’.'],
  ];
  const modes: Choice<SafetySettings['mode']>[] = [
    ['all', 'Always', 'Commands run there without asking. One that needs more asks you.'],
    ['non-main', 'Not in my chats', 'In your own chats, each command asks you and runs outside it.'],
    ['off', 'Never', 'Each command asks you, and can then reach everything that you can.'],
  ];
  const accesses: Choice<SafetySettings['workspaceAccess']>[] = [
    ['rw', 'The real one', 'Your agent changes its files, and you can undo that.'],
    ['ro', 'A copy', 'It changes only a copy, and can still read the real files.'],
    ['none', 'Only a copy', 'It changes only a copy, and its tools cannot open the real files.'],
  ];
  const audienceNames = {
    main: 'In your chats',
    group: 'In groups',
    subagent: 'For helpers',
    cron: 'For scheduled jobs',
    background: 'In the background',
  };
</script>

{#snippet setting<Value extends string>(
  label: string,
  choices: Choice<Value>[],
  now: Value,
  onchange: (value: Value) => void,
)}
  <div class="line row">
    <div class="grow">
      {label}
      <p class="small muted">{choices.find(([value]) => value === now)?.[2]}</p>
    </div>
    <Segments
      {label}
      options={choices.map(([value, label]) => ({ value, label }))}
      bind:value={() => now, onchange}
    />
  </div>
{/snippet}

<Section title="What it can reach">
  <Loaded query={safety}>
    {#snippet children({ sandbox, restrictToWorkspace, mode, workspaceAccess })}
      {#if sandbox.works}
        <Notice tone="good" title="The sandbox works on this computer">
          It keeps your agent’s commands away from your home folder, your keys and the internet.
        </Notice>
      {:else}
        <Notice tone="warning" title="There is no sandbox for your agent’s commands">
          {sandbox.message}
        </Notice>
      {/if}
      <div class="card rows">
        {@render setting('Files it can open', reaches, restrictToWorkspace ? 'near' : 'anywhere', (value) =>
          set({ restrictToWorkspace: value === 'near' }),
        )}
        {@render setting('Use the sandbox', modes, mode, (value) => set({ mode: value }))}
        {#if mode !== 'off'}
          {@render setting('Workspace in the sandbox', accesses, workspaceAccess, (value) =>
            set({ workspaceAccess: value }),
          )}
        {/if}
      </div>
    {/snippet}
  </Loaded>
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
</Section>
<Section title="Always allowed">
  <Loaded query={allowed}>
    {#snippet children({ grants })}
      <ul class="card rows">
        {#each grants as { id, allows, audience, at } (id)}
          <li class="line row">
            <div class="grow">
              {allows}
              <p class="small muted">{audienceNames[audience]} · <Time {at} /></p>
            </div>
            <Button size="small" onclick={() => revoke(id)}>Take back</Button>
          </li>
        {:else}
          <li class="line muted">Nothing yet. When you answer “Always allow” in a chat, it shows here.</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Section>

<style>
  .line {
    flex-wrap: wrap;
    gap: 8px 16px;
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
  .grow {
    min-width: 220px;
  }
</style>
