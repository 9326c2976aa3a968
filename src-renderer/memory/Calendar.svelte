<!-- A month in which only the days that have a log can be chosen. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Button from '../components/Button.svelte';
  import { dayName, monthBeside, weeksOf } from './days.ts';

  interface Props {
    dates: string[];
    today: string;
    chosen: string;
    onchoose: (date: string) => void;
  }
  const { dates, today, chosen, onchoose }: Props = $props();

  let turnedTo = $state<string>();
  const month = $derived(turnedTo ?? chosen.slice(0, 7));
  const days = $derived(weeksOf(month));
  const logged = $derived(new Set(dates));
  const months = $derived([...new Set([month, ...dates.map((date) => date.slice(0, 7))])].sort().reverse());
</script>

<div class="card calendar" role="group" aria-label="Calendar">
  <div class="row">
    <Button
      kind="quiet"
      size="small"
      icon={ChevronLeft}
      label="Previous month"
      onclick={() => (turnedTo = monthBeside(month, -1))}
    />
    <select
      class="grow"
      aria-label="Month"
      value={month}
      onchange={(event) => (turnedTo = event.currentTarget.value)}
    >
      {#each months as each (each)}
        <option value={each}>{dayName(`${each}-01`, { month: 'long', year: 'numeric' })}</option>
      {/each}
    </select>
    <Button
      kind="quiet"
      size="small"
      icon={ChevronRight}
      label="Next month"
      onclick={() => (turnedTo = monthBeside(month, 1))}
    />
  </div>
  <div class="days">
    {#each days.slice(0, 7) as date (date)}
      <span class="small muted" aria-hidden="true">{dayName(date, { weekday: 'narrow' })}</span>
    {/each}
    {#each days as date (date)}
      {#if !date.startsWith(month)}
        <span></span>
      {:else if logged.has(date)}
        <button
          type="button"
          class={{ today: date === today }}
          aria-label={dayName(date, { dateStyle: 'full' })}
          aria-pressed={date === chosen}
          onclick={() => onchoose(date)}
        >
          {Number(date.slice(8))}
        </button>
      {:else}
        <span class={['muted', { today: date === today }]}>{Number(date.slice(8))}</span>
      {/if}
    {/each}
  </div>
</div>

<style>
  .calendar {
    padding: 10px;
  }
  select {
    border: 0;
    background: var(--surface);
    color: inherit;
    font: inherit;
    font-weight: 600;
    text-align: center;
  }
  .days {
    display: grid;
    grid-template-columns: repeat(7, 28px);
    grid-auto-rows: 28px;
    gap: 3px;
    margin-top: 6px;
  }
  .days > * {
    display: grid;
    place-items: center;
    border-radius: var(--radius-small);
  }
  button {
    background: var(--accent-soft);
    color: var(--accent-text);
    font-weight: 600;
  }
  button[aria-pressed='true'] {
    background: var(--accent);
    color: var(--on-accent);
  }
  .today {
    box-shadow: inset 0 0 0 1px var(--line-strong);
  }
</style>
