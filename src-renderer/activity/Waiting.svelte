<!-- All that waits for the owner, the most pressing first. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import { waitingEvents } from '../../src-main/contract/waiting-events.ts';
  import ConflictList from '../backup/ConflictList.svelte';
  import ApprovalCard from '../chat/ApprovalCard.svelte';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { nowMs } from '../state/clock.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import OutsideEdits from './OutsideEdits.svelte';
  import PairingRequests from './PairingRequests.svelte';
  import ProposalCard from './ProposalCard.svelte';
  import { waitingApprovals } from './waiting.ts';

  // Apart, so that one that fails hides none of the others.
  const asking = waitingApprovals();
  const review = new Query(
    () => call('review.list', { agentId: agent.id }),
    ['review.changed', 'files.changed'],
  );
  const sync = new Query(() => call('remote.status', { agentId: agent.id }), waitingEvents);
  const pairing = new Query(() => call('pairing.list', {}), ['channels.changed']);
  const facts = new Query(() => call('facts.list', { agentId: agent.id }), ['files.changed']);
  const queries = [asking, review, sync, pairing, facts];

  const doubtful = $derived(facts.value?.facts.filter(({ state }) => state === 'needs_review'));
  const requests = $derived(
    pairing.value?.requests.filter(({ expiresAt }) => Date.parse(expiresAt) > nowMs()),
  );
  const lists = $derived([
    asking.value?.approvals,
    review.value?.changes,
    sync.value?.conflicts,
    requests,
    doubtful,
  ]);
  const failed = $derived(queries.find(({ error }) => error));
</script>

<Section title="Waiting for you">
  {#if failed}
    <Notice tone="danger" title="Some of this could not be checked">
      {failed.error}
      {#snippet actions()}<Button size="small" onclick={failed.refresh}>Try again</Button>{/snippet}
    </Notice>
  {:else if lists.every((list) => list?.length === 0)}
    <p class="none card row muted">
      <CircleCheck size={16} />Nothing needs you right now.
    </p>
  {:else if lists.every((list) => !list?.length)}
    <p class="none card muted">Looking…</p>
  {/if}
  {#each asking.value?.approvals ?? [] as { approval, title, sessionKey } (approval.id)}
    <ApprovalCard {approval}>
      <p class="small muted">
        {agent.name} asks in
        <button type="button" onclick={() => navigation.openConversation(sessionKey)}>{title}</button>
      </p>
    </ApprovalCard>
  {/each}
  {#if review.value}
    <OutsideEdits review={review.value} ondecided={review.refresh} />
    {#each review.value.proposals as proposal (proposal.id)}<ProposalCard
        {proposal}
        ondecided={review.refresh}
      />{/each}
  {/if}
  {#if sync.value?.conflicts.length}<ConflictList />{/if}
  <PairingRequests />
  {#if doubtful?.length}
    <Notice>
      {count(doubtful.length, 'fact')} about you {doubtful.length === 1 ? 'needs' : 'need'} a look.
      {#snippet actions()}<Button size="small" onclick={() => navigation.go('memory')}>
          Open Memory
        </Button>{/snippet}
    </Notice>
  {/if}
</Section>

<style>
  .none {
    padding: 12px 14px;
    border-style: dashed;
  }
  button {
    color: var(--accent-text);
    text-decoration: underline;
  }
</style>
