<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import Plus from '@lucide/svelte/icons/plus';
  import Button from '../components/Button.svelte';
  import Empty from '../components/Empty.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Background from './Background.svelte';
  import History from './History.svelte';
  import JobBuilder from './JobBuilder.svelte';
  import JobRow from './JobRow.svelte';
  import Spend from './Spend.svelte';

  const MAX_PROBLEMS = 5;
  const PAGE = 10;

  const query = new Query(
    () => call('jobs.list', { agentId: agent.id }),
    ['jobs.changed', 'files.changed', 'config.changed'],
  );
  let adding = $state(false);
  let search = $state('');
  let shown = $state(PAGE);
  // The newest first, in an order that pausing one does not change.
  const matching = $derived(
    (query.value?.jobs ?? [])
      .filter(({ name, message }) => `${name} ${message}`.toLowerCase().includes(search.trim().toLowerCase()))
      .reverse()
      .sort((one, other) => Number(one.status === 'finished') - Number(other.status === 'finished')),
  );
</script>

<Page title="Schedules" intro="What your agent does by itself, and what that costs.">
  {#snippet actions()}
    <Button kind="primary" icon={Plus} disabled={!query.value} onclick={() => (adding = true)}>
      New job
    </Button>
  {/snippet}
  <Section title="Jobs">
    <Loaded {query}>
      {#snippet children({ jobs, problems, userZone })}
        {#if gateway.status.state === 'stopped' && jobs.some(({ enabled }) => enabled)}
          <Notice tone="warning">
            No job runs while your agent is stopped.{#snippet actions()}<Button
                size="small"
                onclick={gateway.start}
              >
                Start it
              </Button>{/snippet}
          </Notice>
        {/if}
        {#each problems.slice(0, MAX_PROBLEMS) as { message, line }, index (index)}
          <Notice tone="warning">
            {message}
            {#snippet actions()}
              <Button size="small" onclick={() => navigation.openFile({ path: 'cron/jobs.json', line })}>
                Show me
              </Button>
            {/snippet}
          </Notice>
        {/each}
        {#if problems.length > MAX_PROBLEMS}
          <p class="muted">And {count(problems.length - MAX_PROBLEMS, 'more job')} that cannot run.</p>
        {/if}
        {#if jobs.length > PAGE || search}<Field label="Find a job" type="search" bind:value={search} />{/if}
        {#if matching.length > 0}
          <ul class="card rows" aria-label="Jobs">
            {#each matching.slice(0, shown) as job (job.id)}<JobRow {job} {userZone} />{/each}
          </ul>
          {#if matching.length > shown}
            <div><Button size="small" onclick={() => (shown += 5 * PAGE)}>Show more jobs</Button></div>
          {/if}
        {:else if search || problems.length === 0}
          <div class="card">
            <Empty icon={CalendarClock} title={search ? 'No job found' : 'No jobs yet'}>
              Add one here, or ask your agent: “Every Friday at five, remind me to water the plants.”
            </Empty>
          </div>
        {/if}
      {/snippet}
    </Loaded>
  </Section>
  {#if query.value?.jobs.length}
    <Section title="Recent runs"><History zone={query.value.userZone} /></Section>
  {/if}
  <Background />
  <Spend />
</Page>

{#if adding && query.value}
  <JobBuilder userZone={query.value.userZone} onclose={() => (adding = false)} />
{/if}
