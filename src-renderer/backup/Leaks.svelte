<!-- Shows nothing unless there is a secret to decide about. -->
<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { PUSHED_ADVICE, type Leak } from '../../src-main/contract/leaks.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';

  const MAX_SHOWN = 20;
  const leaks = new Query(() => call('leaks.list', { agentId: agent.id }), ['backup.changed']);
  const files = $derived(leaks.value?.files ?? []);
  const history = $derived(leaks.value?.history ?? []);
  const action = new Action();
  let outcome = $state.raw<{ said: string; warnings: string[] }>();
  let doubted = $state.raw<Leak>();
  let startingFresh = $state(false);

  const choice = ({ path, fingerprint }: Leak) => ({ agentId: agent.id, path, fingerprint });

  function redact(leak: Leak) {
    void action.run(async () => {
      outcome = undefined;
      const { paths, warnings } = await call('leaks.redact', choice(leak));
      outcome = { said: `Removed from ${paths.join(', ')}, and from Apus’s own records.`, warnings };
    });
  }

  async function startFresh() {
    const { wasPushed } = await call('leaks.freshHistory', { agentId: agent.id });
    outcome = {
      said: 'The history is fresh. The old one stays on this computer only.',
      warnings: wasPushed ? [`The secret is still out there. ${PUSHED_ADVICE}`] : [],
    };
  }
</script>

{#snippet list(found: Leak[], areFiles: boolean)}
  <ul class="card rows">
    {#each found.slice(0, MAX_SHOWN) as leak, index (index)}
      <li class="row">
        <KeyRound size={15} />
        <div class="grow">
          <p class="truncate">{leak.path}</p>
          <p class="small muted">{leak.line ? `Line ${leak.line}` : 'In its name'}: {leak.kind}</p>
        </div>
        {#if areFiles && leak.line}
          <Button kind="quiet" size="small" onclick={() => navigation.openFile(leak)}>Show</Button>
        {/if}
        <Button kind="quiet" size="small" onclick={() => (doubted = leak)}>Not a secret</Button>
        {#if areFiles && leak.line}
          <Button size="small" disabled={action.busy} onclick={() => redact(leak)}>Remove secret</Button>
        {/if}
      </li>
    {/each}
    {#if found.length > MAX_SHOWN}<li class="muted">
        and {count(found.length - MAX_SHOWN, 'more secret')}
      </li>{/if}
  </ul>
{/snippet}

{#if files.length > 0 || history.length > 0 || outcome}
  <Section title="Secrets">
    {#if action.error ?? leaks.error}<Notice tone="danger">{action.error ?? leaks.error}</Notice>{/if}
    {#if outcome}
      <Notice tone={outcome.warnings.length > 0 ? 'warning' : 'good'}>
        {[outcome.said, ...outcome.warnings].join(' ')}
      </Notice>
    {/if}
    {#if files.length > 0}
      <Notice tone="warning" title="These files are held back">
        Each seems to hold a key or a password. A removed secret cannot be brought back.
      </Notice>
      {@render list(files, true)}
    {/if}
    {#if history.length > 0}
      <Notice tone="danger" title="An earlier backup holds a secret">
        {history.some(({ pushed }) => pushed)
          ? PUSHED_ADVICE
          : 'It has not left this computer, and Apus will not send it.'}
        {#snippet actions()}
          <Button size="small" onclick={() => (startingFresh = true)}>Start a fresh history</Button>
        {/snippet}
      </Notice>
      {@render list(history, false)}
    {/if}
  </Section>
{/if}

{#if doubted}
  <Confirm
    title="Not a secret?"
    verb="Back it up"
    risky
    onconfirm={async () => doubted && call('leaks.allow', choice(doubted))}
    onclose={() => (doubted = undefined)}
  >
    <p>
      Exactly this text in {doubted.path} will be backed up, and sent to your second copy if you have one.
    </p>
  </Confirm>
{/if}
{#if startingFresh}
  <Confirm
    title="Start a fresh history?"
    verb="Start fresh"
    risky
    onconfirm={startFresh}
    onclose={() => (startingFresh = false)}
  >
    <p>
      Your files stay as they are. The old backups are kept on this computer, and are never sent anywhere.
    </p>
  </Confirm>
{/if}

<style>
  li {
    padding: 10px 14px;
  }
</style>
