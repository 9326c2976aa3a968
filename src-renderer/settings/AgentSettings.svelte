<script lang="ts">
  import Agents from './Agents.svelte';
  import Personas from './Personas.svelte';
  import TimeZone from './TimeZone.svelte';
</script>

<Personas />
<TimeZone />
<Agents />
