<script lang="ts">
  import Page from '../components/Page.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import Timeline from './Timeline.svelte';
  import Waiting from './Waiting.svelte';
</script>

<Page title="Activity" intro="Every change to the workspace, who made it, and a way to undo it.">
  {#key agent.id}
    <Waiting />
    <Timeline />
  {/key}
</Page>
