<script lang="ts">
  import CalendarDays from '@lucide/svelte/icons/calendar-days';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import Calendar from './Calendar.svelte';
  import DayLog from './DayLog.svelte';

  const query = new Query(() => call('memory.logs', { agentId: agent.id }), ['files.changed']);
  let chosen = $state<string>();
  const log = $derived(query.value?.logs.find(({ date }) => date === chosen) ?? query.value?.logs.at(-1));
</script>

<Loaded {query}>
  {#snippet children({ today, logs })}
    {#if log}
      <div class="logs">
        <Calendar
          dates={logs.map(({ date }) => date)}
          {today}
          chosen={log.date}
          onchoose={(date) => (chosen = date)}
        />
        <DayLog {...log} />
      </div>
    {:else}
      <Empty icon={CalendarDays} title="No notes yet">
        Ask your agent to remember something, and it goes in that day’s notes.
      </Empty>
    {/if}
  {/snippet}
</Loaded>

<style>
  .logs {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: start;
    gap: 24px;
  }
</style>
