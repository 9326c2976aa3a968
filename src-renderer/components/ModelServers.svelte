<!-- The Ollama or LM Studio that is running on this computer, each one click from use. -->
<script lang="ts">
  import Laptop from '@lucide/svelte/icons/laptop';
  import { providerPresets, type LocalServer } from '../../src-main/contract/models.ts';
  import Button from './Button.svelte';

  interface Props {
    servers: LocalServer[];
    /** The provider that is being tested. */
    trying?: string;
    onchoose: (server: LocalServer) => void;
  }
  const { servers, trying, onchoose }: Props = $props();
</script>

<ul class="card rows" aria-label="Found on this computer">
  {#each servers as server (server.provider)}
    {const { label } = $derived(providerPresets[server.provider])}
    <li class="row">
      <Laptop size={18} />
      <div class="grow">
        <strong>{label} is running on this computer</strong>
        <p class="small muted">
          {server.suggested
            ? `It has ${server.suggested}, and needs no key.`
            : `It has no model yet. Download one in ${label}, then come back.`}
        </p>
      </div>
      {#if server.suggested}
        <Button kind="primary" busy={trying === server.provider} onclick={() => onchoose(server)}>
          Use {label}
        </Button>
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    gap: 12px;
    padding: 10px 14px;
    overflow-wrap: anywhere;
  }
</style>
