<!-- The folders that were found, and a field for one that was not. -->
<script lang="ts">
  import { productNames, type ImportRequest } from '../../src-main/contract/migrate.ts';
  import PathField from '../backup/PathField.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Time from '../components/Time.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';

  interface Props {
    busy: boolean;
    onchoose: (request: ImportRequest) => void;
    onundo: (what: string) => void;
  }
  const { busy, onchoose, onundo }: Props = $props();
  const found = new Query(() => call('migrate.find', {}), ['config.changed']);
  let typed = $state('');

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onchoose({ source: typed });
  }
</script>

<Loaded query={found} label="Looking for other agents">
  {#snippet children({ sources, undoable })}
    {#if sources.length > 0}
      <ul class="card rows">
        {#each sources as { product, source, importedAt } (source)}
          <li class="row">
            <div class="grow">
              <strong>{productNames[product]}</strong>
              {#if importedAt}<span class="small muted">Imported <Time at={importedAt} /></span>{/if}
              <p class="small muted truncate" title={source}>{source}</p>
            </div>
            <Button
              disabled={busy}
              onclick={() => onchoose({ from: product, source, refresh: !!importedAt })}
            >
              {importedAt ? 'Look for changes' : 'See what comes over'}
            </Button>
          </li>
        {/each}
      </ul>
    {:else}
      <p class="muted">No agent of OpenClaw, ArgentOS, Weaver or Flowly was found in its usual place.</p>
    {/if}
    <form class="stack" onsubmit={submit}>
      <PathField
        label={sources.length > 0 ? 'Or another folder' : 'Its folder'}
        kind="folder"
        bind:value={typed}
        onchoose={(source) => onchoose({ source })}
      >
        {#snippet hint()}The one that holds its settings, such as .openclaw. A copy from another computer
          works too.{/snippet}
      </PathField>
      {#if typed || undoable}
        <div class="row">
          {#if typed}<Button type="submit" disabled={busy}>Read this folder</Button>{/if}
          {#if undoable}<Button disabled={busy} onclick={() => onundo(undoable)}>
              Undo {undoable}…
            </Button>{/if}
        </div>
      {/if}
    </form>
  {/snippet}
</Loaded>

<style>
  li {
    padding: 10px 14px;
  }
</style>
