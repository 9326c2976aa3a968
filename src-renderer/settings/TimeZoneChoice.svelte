<script lang="ts">
  let { value = $bindable() }: { value: string } = $props();
  const id = $props.id();
  // The list has one name for each zone, and the one in use may be another.
  const zones = $derived([...new Set([value, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort());
</script>

<div>
  <label for={id}>Your time zone</label>
  <select {id} class="input" bind:value>
    {#each zones as zone (zone)}
      <!-- The city leads, so that typing its name finds it. -->
      <option value={zone}>{zone.replaceAll('_', ' ').split('/').reverse().join(', ')}</option>
    {/each}
  </select>
</div>

<style>
  div {
    display: grid;
    gap: 5px;
  }
  label {
    font-weight: 500;
  }
</style>
