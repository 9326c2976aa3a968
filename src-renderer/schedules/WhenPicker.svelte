<script lang="ts">
  import Field from '../components/Field.svelte';
  import Segments from '../components/Segments.svelte';
  import { weekdays, type When } from './builder.ts';
  import Duration from './Duration.svelte';

  let { when = $bindable() }: { when: When } = $props();

  const modes: { value: When['mode']; label: string }[] = [
    { value: 'days', label: 'On days' },
    { value: 'month', label: 'Monthly' },
    { value: 'every', label: 'Every so often' },
    { value: 'once', label: 'Once' },
    { value: 'custom', label: 'Custom' },
  ];
  const daysOfMonth = Array.from({ length: 28 }, (_, at) => String(at + 1));
</script>

{#snippet time()}
  <label class="row">
    at<input class="input" type="time" aria-label="Time" required bind:value={when.time} />
  </label>
{/snippet}

<Segments label="When" options={modes} bind:value={when.mode} />
{#if when.mode === 'days'}
  <div class="row choices">
    <div class="days" role="group" aria-label="Days">
      {#each weekdays as { name, day } (day)}
        <label>
          <input class="visually-hidden" type="checkbox" value={day} bind:group={when.days} />{name}
        </label>
      {/each}
    </div>
    {@render time()}
  </div>
{:else if when.mode === 'month'}
  <div class="row choices">
    <select class="input" aria-label="Day of the month" bind:value={when.dayOfMonth}>
      {#each daysOfMonth as day (day)}<option value={day}>On day {day}</option>{/each}
      <option value="L">On the last day</option>
    </select>
    {@render time()}
  </div>
{:else if when.mode === 'every'}
  <Duration label="Every" bind:amount={when.amount} bind:unit={when.unit} />
{:else if when.mode === 'once'}
  <label class="row choices">
    On<input class="input" type="datetime-local" required bind:value={when.moment} />
  </label>
{:else}
  <Field label="Pattern" required bind:value={when.expr}>
    {#snippet hint()}Minute, hour, day, month and weekday, as in cron; * means any. “30 7 * * 1” is Mondays at
      07:30.{/snippet}
  </Field>
{/if}

<style>
  .choices {
    flex-wrap: wrap;
  }
  .input {
    width: auto;
  }
  .days {
    display: flex;
    gap: 4px;
  }
  .days label {
    position: relative;
    width: 44px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-small);
    color: var(--muted);
    line-height: 32px;
    text-align: center;
    cursor: pointer;
  }
  .days label:has(:checked) {
    border-color: var(--accent-text);
    background: var(--accent-soft);
    color: var(--text);
    font-weight: 600;
  }
  .days label:has(:focus-visible) {
    outline: 2px solid var(--accent-text);
    outline-offset: 1px;
  }
</style>
