<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import { UNDO_LIMITS } from '../../src-main/contract/history-words.ts';
  import Button from '../components/Button.svelte';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import ChangeRow from './ChangeRow.svelte';
  import OutsideEdits from './OutsideEdits.svelte';
  import PairingRequests from './PairingRequests.svelte';
  import ProposalCard from './ProposalCard.svelte';

  const PAGE_SIZE = 50;
  const MAX_CHANGES = 10_000;
  let limit = $state(PAGE_SIZE);
  const review = new Query(
    () => call('review.list', { agentId: agent.id }),
    ['review.changed', 'files.changed'],
  );
  // The whole list is asked for again, so that new changes cannot open a gap between pages.
  const history = new Query(
    () => call('history.list', { agentId: agent.id, limit }),
    ['files.changed', 'review.changed'],
  );

  const byTurn = $derived(Map.groupBy(history.value?.changes ?? [], ({ turnId }) => turnId));
  const turnLeaders = $derived(
    new Set([...byTurn].flatMap(([turnId, changes]) => (turnId && changes.length > 1 ? [changes[0]] : []))),
  );

  const refresh = () => Promise.all([review.refresh(), history.refresh()]);
</script>

<Page title="Activity" intro="Every change to the workspace, who made it, and a way to undo it.">
  <Section title="Waiting for you">
    <PairingRequests />
    <Loaded query={review}>
      {#snippet children(waiting)}
        <OutsideEdits review={waiting} ondecided={refresh} />
        {#each waiting.proposals as proposal (proposal.id)}
          <ProposalCard {proposal} ondecided={refresh} />
        {/each}
        {#if waiting.changes.length === 0}
          <p class="none card muted">
            Nothing right now. When your agent wants to change its own instructions, it asks you here first.
            If another program changes them, you see that here too.
          </p>
        {/if}
      {/snippet}
    </Loaded>
  </Section>
  <Section title="History">
    <Loaded query={history}>
      {#snippet children({ changes })}
        <ul class="card rows">
          {#each changes as change (change.id)}
            <ChangeRow {change} leadsTurn={turnLeaders.has(change)} onundone={refresh} />
          {:else}
            <li>
              <Empty icon={Activity} title="No changes yet">
                Edit a file or ask your agent to, and it shows up here.
              </Empty>
            </li>
          {/each}
        </ul>
        {#if changes.length === limit && limit < MAX_CHANGES}
          <Button kind="quiet" onclick={() => (limit += PAGE_SIZE)}>Show earlier changes</Button>
        {/if}
      {/snippet}
    </Loaded>
    <p class="small muted">{UNDO_LIMITS}</p>
  </Section>
</Page>

<style>
  .none {
    padding: 12px 14px;
    border-style: dashed;
  }
</style>
