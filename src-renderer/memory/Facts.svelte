<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import { MAX_FACT_CHARS, type FactState, type ListedFact } from '../../src-main/contract/facts.ts';
  import Button from '../components/Button.svelte';
  import Empty from '../components/Empty.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Switch from '../components/Switch.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import FactGroup from './FactGroup.svelte';
  import ForgetDialog from './ForgetDialog.svelte';

  const FILTER_FROM = 12;
  const groups: { title: string; states: FactState[]; isFolded?: boolean }[] = [
    { title: 'Is this right?', states: ['needs_review'] },
    { title: 'What your agent knows', states: ['active'] },
    { title: 'Not used until you confirm them', states: ['candidate', 'stale'] },
    { title: 'Replaced or rejected', states: ['superseded', 'rejected'], isFolded: true },
  ];

  const query = new Query(
    () => call('facts.list', { agentId: agent.id }),
    ['memory.changed', 'files.changed', 'config.changed'],
  );
  const action = new Action();
  let text = $state('');
  let filter = $state('');
  // Kept here, since the row that asked is gone before the dialog has said where copies remain.
  let forgetting = $state.raw<ListedFact>();
  const matching = $derived(
    (query.value?.facts ?? [])
      .filter((fact) => fact.text.toLowerCase().includes(filter.trim().toLowerCase()))
      .reverse(),
  );

  function add(event: SubmitEvent) {
    event.preventDefault();
    void action.run(async () => {
      await call('facts.add', { agentId: agent.id, text });
      text = filter = '';
    });
  }

  const setExtracting = (value: boolean) =>
    action.run(() => call('config.set', { key: 'memory.facts.extract', value }).then(query.refresh));
</script>

<form class="stack" onsubmit={add}>
  <Field
    label="Tell your agent a fact"
    placeholder="I am allergic to peanuts"
    required
    maxlength={MAX_FACT_CHARS}
    bind:value={text}
  >
    {#snippet beside()}<Button type="submit" busy={action.busy}>Add</Button>{/snippet}
  </Field>
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
</form>

<Loaded {query}>
  {#snippet children({ facts, unreadable: [unreadable], isExtracting })}
    {#if unreadable}
      <Notice tone="warning">
        Line {unreadable.line} of the facts file cannot be understood. It is kept, but your agent does not get it.
        {#snippet actions()}
          <Button size="small" onclick={() => navigation.openFile(unreadable)}>Show the line</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if facts.length >= FILTER_FROM || filter}<Field
        label="Find a fact"
        type="search"
        bind:value={filter}
      />{/if}
    {#each groups as { states, ...group } (group.title)}
      <FactGroup
        {...group}
        facts={matching.filter(({ state }) => states.includes(state))}
        onforget={(fact) => (forgetting = fact)}
      />
    {/each}
    {#if facts.length === 0}
      <Empty icon={Brain} title="No facts yet">
        {isExtracting ? 'They appear here a few minutes after you mention them in a chat.' : 'Add one above.'}
      </Empty>
    {:else if matching.length === 0}
      <p class="muted">No fact has those words.</p>
    {/if}
    <Switch label="Learn facts" isOn={isExtracting} onchange={setExtracting}>
      {#snippet about()}Your agent notes what you say about yourself in private chats.{/snippet}
    </Switch>
  {/snippet}
</Loaded>

{#if forgetting}<ForgetDialog what={forgetting.id} onclose={() => (forgetting = undefined)} />{/if}
