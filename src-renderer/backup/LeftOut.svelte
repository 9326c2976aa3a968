<script lang="ts">
  import { worded } from '../lib/api.ts';

  const { files }: { files: { path: string; reason: string }[] } = $props();
</script>

<ul class="card rows">
  {#each files as { path, reason }, index (index)}
    <li>
      <p class="truncate">{path}</p>
      <p class="small muted">{worded(reason)}</p>
    </li>
  {/each}
</ul>

<style>
  li {
    padding: 10px 14px;
  }
</style>
