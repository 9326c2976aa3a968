<script lang="ts">
  import type { TimeUnit } from '../../src-main/contract/job-words.ts';

  interface Props {
    label: string;
    amount: number | null;
    unit: TimeUnit;
  }
  let { label, amount = $bindable(), unit = $bindable() }: Props = $props();
  const units = [
    ...new Set<TimeUnit>([...(unit === 'second' ? [unit] : []), 'minute', 'hour', 'day', 'week']),
  ];
</script>

<div class="row">
  <label class="row">
    {label}<input class="input" type="number" min="0" step="any" required bind:value={amount} />
  </label>
  <select class="input" aria-label="Unit" bind:value={unit}>
    {#each units as each (each)}<option value={each}>{each}{amount === 1 ? '' : 's'}</option>{/each}
  </select>
</div>

<style>
  input {
    width: 80px;
  }
  select {
    width: auto;
  }
</style>
