<!-- When a background run happens, with what that would cost, before it is turned on or changed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { describeDuration, runPurposes } from '../../src-main/contract/background-words.ts';
  import type { RunStatus } from '../../src-main/contract/background.ts';
  import { kindNames } from '../../src-main/contract/spend-words.ts';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Segments from '../components/Segments.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const {
    status,
    onchange,
    onclose,
  }: { status: RunStatus; onchange: () => Promise<void>; onclose: () => void } = $props();
  const before = untrack(() => status);
  const { run, every: everyBefore = '' } = before;
  const usual = run === 'heartbeat' ? ['15m', '30m', '1h', '4h'] : ['2h', '6h', '12h', '1d'];
  const intervals = [...new Set([...usual, everyBefore])];
  // A time field knows neither "8:00" nor "24:00".
  const forField = (time: string) => time.padStart(5, '0').replace('24:00', '00:00');

  let every = $state(everyBefore);
  let hours = $state(before.activeHours ? 'some' : 'all');
  let start = $state(forField(before.activeHours?.start ?? '08:00'));
  let end = $state(forField(before.activeHours?.end ?? '22:00'));
  const change = $derived({
    agentId: agent.id,
    run,
    enabled: true,
    ...(every && { every, activeHours: hours === 'some' && start && end ? { start, end } : null }),
  });
  const forecast = new Query(() => call('background.forecast', change));
  const isOff = before.state === 'off';
</script>

<Confirm
  title={kindNames[run]}
  verb={isOff ? 'Turn on' : 'Save'}
  onconfirm={() => call('background.set', change).then(onchange)}
  {onclose}
>
  <p class="muted">{runPurposes[run]} It follows {before.file.path}.</p>
  {#if every}
    <p>{run === 'heartbeat' ? 'Check every' : 'At most every'}</p>
    <Segments
      label="How often"
      options={intervals.map((value) => ({ value, label: describeDuration(value) }))}
      bind:value={every}
    />
    <Segments
      label="When"
      options={[
        { value: 'all', label: 'Day and night' },
        { value: 'some', label: 'Only in these hours' },
      ]}
      bind:value={hours}
    />
    {#if hours === 'some'}
      <div class="row">
        <div class="grow"><Field label="From" type="time" required bind:value={start} /></div>
        <div class="grow"><Field label="Until" type="time" required bind:value={end} /></div>
      </div>
    {/if}
  {/if}
  <Loaded query={forecast} label="Working out the cost">
    {#snippet children({ words, exceedsCap })}
      <Notice tone={exceedsCap ? 'warning' : 'info'} title="What it may cost">{words}</Notice>
    {/snippet}
  </Loaded>
</Confirm>
