<script lang="ts">
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { call } from '../lib/api.ts';
  import { timeOfDay } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { nowMs } from '../state/clock.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import TimeZoneChoice from './TimeZoneChoice.svelte';

  const timeZone = $derived(agent.status?.timezone ?? 'UTC');
  let wanted = $state<string>();
  /** The zone before, if the owner's profile names it. */
  let stale = $state<string>();

  async function save(value: string) {
    const before = timeZone;
    const own = `agents.entries.${agent.id}.userTimezone`;
    const isOwn = agent.all.length > 1 || (await call('config.get', { key: own }).catch(() => false));
    await call('config.set', { key: isOwn ? own : 'agents.defaults.userTimezone', value });
    await agent.refresh();
    const profile = await call('agents.files.get', { agentId: agent.id, name: 'USER.md' }).catch(
      () => undefined,
    );
    stale = before !== value && profile?.content.includes(before) ? before : undefined;
  }
</script>

<Section title="Time zone">
  <div class="card row">
    <div class="grow">
      {timeZone.replaceAll('_', ' ')}
      <p class="small muted">
        It is {timeOfDay(nowMs(), timeZone)} there. Schedules and daily notes follow it.
      </p>
    </div>
    <Button size="small" label="Change time zone" onclick={() => (wanted = timeZone)}>Change</Button>
  </div>
  {#if stale}
    <Notice>
      Your profile still mentions {stale}.
      {#snippet actions()}
        <Button size="small" onclick={() => navigation.openFile({ path: 'USER.md' })}>Open it</Button>
      {/snippet}
    </Notice>
  {/if}
</Section>

{#if wanted !== undefined}
  <Confirm
    title="Time zone"
    verb="Save"
    onconfirm={() => save(wanted ?? timeZone)}
    onclose={() => (wanted = undefined)}
  >
    <TimeZoneChoice bind:value={wanted} />
  </Confirm>
{/if}

<style>
  .card {
    padding: 12px 16px;
  }
</style>
