<!-- People and groups who have written to the bot, and wait for the owner's word. -->
<script lang="ts">
  import UserRound from '@lucide/svelte/icons/user-round';
  import UsersRound from '@lucide/svelte/icons/users-round';
  import type { PairingRequest } from '../../src-main/contract/channels.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Decision from '../components/Decision.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { nowMs } from '../state/clock.ts';

  const pairing = new Query(() => call('pairing.list', {}), ['channels.changed']);
  const waiting = $derived(
    pairing.value?.requests.filter(({ expiresAt }) => Date.parse(expiresAt) > nowMs()) ?? [],
  );
  const action = new Action();
  let claimed = $state<PairingRequest>();

  const approve = (code: string, as: 'owner' | 'guest') =>
    call('pairing.approve', { code, as }).finally(pairing.refresh);
  const deny = (code: string) => call('pairing.deny', { code }).finally(pairing.refresh);
</script>

{#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
{#each waiting as request (request.code)}
  {const { code, name, isGroup } = $derived(request)}
  <Decision label="Pairing request {code}">
    {#snippet icon()}
      {#if isGroup}<UsersRound size={18} />{:else}<UserRound size={18} />{/if}{/snippet}
    {#snippet title()}<bdi>{name}</bdi>
      {isGroup ? 'wants your agent in their group' : 'wants to talk to your agent'}{/snippet}
    {#snippet about()}
      On Telegram, with the code <code>{code}</code>.
      {isGroup ? 'Everyone in it' : 'A guest'} can chat at your cost, but gets none of your memory or files.
    {/snippet}
    {#snippet answers()}
      <Button disabled={action.busy} onclick={() => action.run(() => deny(code))}>Deny</Button>
      <Button disabled={action.busy} onclick={() => action.run(() => approve(code, 'guest'))}>
        {isGroup ? 'Allow this group' : 'Allow as a guest'}
      </Button>
      {#if !isGroup}<Button disabled={action.busy} onclick={() => (claimed = request)}>
          This is me
        </Button>{/if}
    {/snippet}
  </Decision>
{/each}
{#if claimed}
  {const code = $derived(claimed.code)}
  <Confirm
    title="Is this your own Telegram?"
    verb="Yes, this is me"
    risky
    onconfirm={() => approve(code, 'owner')}
    onclose={() => (claimed = undefined)}
  >
    <p>
      Go on only if the bot sent the code <strong>{code}</strong> to your own phone. Anyone can use your name.
    </p>
    <p class="muted">
      That chat will get all that your agent knows about you, can use its tools, and will receive your alerts.
    </p>
  </Confirm>
{/if}
