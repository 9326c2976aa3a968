<script lang="ts">
  import type { Connection, Peer } from '../../src-main/contract/channels.ts';
  import PairingRequests from '../activity/PairingRequests.svelte';
  import Badge, { type BadgeTone } from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import TelegramSetUp from './TelegramSetUp.svelte';

  const states: Record<Connection['state'], { says: string; badge?: string; tone?: BadgeTone }> = {
    unset: { says: 'Talk to your agent from your phone, and get its alerts there.' },
    off: { says: 'Your bot does not answer, and alerts come to this app.', badge: 'Off' },
    stopped: { says: 'Your bot answers once your agent is started.', badge: 'Waiting', tone: 'warning' },
    connecting: { says: 'Reaching Telegram…', badge: 'Connecting' },
    working: { says: 'answers while Apus is running.', badge: 'On', tone: 'good' },
    failed: { says: 'Apus keeps trying.', badge: 'Not working', tone: 'danger' },
  };
  const roles: Record<Peer['role'], { badge: string; means: string }> = {
    owner: { badge: 'You', means: 'Gets your memory, the tools and your alerts' },
    guest: { badge: 'Guest', means: 'Can chat, with none of your memory or files' },
    group: { badge: 'Group', means: 'Answered when the bot is mentioned, with none of your memory or files' },
    denied: { badge: 'Denied', means: 'Ignored' },
  };

  const status = new Query(
    () => call('channels.status', {}),
    ['channels.changed', 'config.changed', 'gateway.changed'],
  );
  const action = new Action();
  let asking = $state<'token' | 'disconnect' | Peer>();
  let notice = $state<string>();
  const onclose = () => (asking = undefined);
  const enable = (enabled: boolean) =>
    action.run(() => call('channels.enable', { enabled }).then(status.refresh));

  function onconnected(given?: string) {
    notice = given;
    return status.refresh();
  }
</script>

<Section title="Your bot">
  <Loaded query={status}>
    {#snippet children({ state, problem, bot, peers })}
      {const { says, badge, tone } = $derived(states[state])}
      <div class="card rows">
        <div class="line row">
          <p class="grow">{problem ? worded(problem) : state === 'working' ? bot?.name : ''} {says}</p>
          {#if state === 'unset'}
            <Button size="small" onclick={() => (asking = 'token')}>Set up Telegram</Button>
          {:else}
            <Badge {tone}>{badge}</Badge>
            <div class="buttons row">
              <Button size="small" busy={action.busy} onclick={() => enable(state === 'off')}>
                {state === 'off' ? 'Turn on' : 'Turn off'}
              </Button>
              <Button size="small" onclick={() => (asking = 'token')}>Change token</Button>
              <Button size="small" onclick={() => (asking = 'disconnect')}>Disconnect</Button>
            </div>
          {/if}
        </div>
        {#each peers as peer (peer.id)}
          <div class="line row" role="group" aria-label={peer.name}>
            <div class="grow">
              <p>{peer.name}</p>
              <p class="small muted">
                {roles[peer.role].means}{peer.isInConfig ? '. Set in the settings file' : ''}
              </p>
            </div>
            <Badge tone={peer.role === 'owner' ? 'accent' : 'neutral'}>{roles[peer.role].badge}</Badge>
            {#if !peer.isInConfig}<Button size="small" onclick={() => (asking = peer)}>Remove</Button>{/if}
          </div>
        {/each}
      </div>
      {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
      {#if notice}<Notice tone="warning">{worded(notice)}</Notice>{/if}
      {#if state === 'working' && bot}
        {#if !peers.some(({ role }) => role === 'owner')}
          <Notice title="One step is left">
            In Telegram, open <a href={bot.link} target="_blank" rel="noreferrer">{bot.name}</a> and press Start.
            It sends you a code, and the same code appears here.
          </Notice>
        {/if}
        {#if !bot.hearsMentions && peers.some(({ role }) => role === 'group')}
          <Notice>
            Telegram may keep mentions in groups from your bot. If it stays silent there, make it an admin of
            the group.
          </Notice>
        {/if}
      {/if}
      <PairingRequests />
    {/snippet}
  </Loaded>
</Section>

{#if asking === 'token'}
  <TelegramSetUp agentId={status.value?.state === 'unset' ? agent.id : undefined} {onconnected} {onclose} />
{:else if asking === 'disconnect'}
  <Confirm
    title="Disconnect Telegram?"
    verb="Disconnect"
    danger
    onconfirm={() => call('channels.disconnect', {}).then(status.refresh)}
    {onclose}
  >
    <p>Apus forgets the bot’s token. Your conversations, and the list of people, stay.</p>
  </Confirm>
{:else if asking}
  {const { id, name } = $derived(asking)}
  <Confirm
    title="Remove {name}?"
    verb="Remove"
    danger
    onconfirm={() => call('pairing.remove', { id }).then(status.refresh)}
    {onclose}
  >
    <p>If they write again, they get a pairing code and nothing else.</p>
  </Confirm>
{/if}

<style>
  .line {
    flex-wrap: wrap;
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
  .buttons {
    gap: 6px;
  }
  .grow {
    min-width: 200px;
  }
</style>
