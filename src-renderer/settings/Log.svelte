<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import Button from '../components/Button.svelte';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';

  const log = new Query(() => call('logs.read', { limit: 1000 }), ['gateway.changed']);
  let words = $state('');
  let copied = $state<string>();

  // A browser gives no clipboard to a plain http address.
  const { isSecureContext } = window;
  const copy = (text: string) => navigator.clipboard.writeText(text).then(() => (copied = text));
</script>

<Loaded query={log}>
  {#snippet children({ path, lines, hasEarlier })}
    {const shown = $derived(lines.filter((line) => line.toLowerCase().includes(words.trim().toLowerCase())))}
    {const text = $derived(shown.join('\n'))}
    <div class="stack">
      <div class="row">
        <input
          class="input grow"
          type="search"
          aria-label="Search the log"
          placeholder="Search"
          bind:value={words}
        />
        <Button icon={Copy} disabled={!text || !isSecureContext} onclick={() => copy(text)}>
          {copied === text ? 'Copied' : 'Copy'}
        </Button>
        <Button icon={RotateCw} label="Read again" busy={log.loading} onclick={log.refresh} />
      </div>
      {#if text}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
        <div class="card" role="log" aria-label="Log" tabindex="0">
          <pre class="verbatim">{text}</pre>
        </div>
      {:else if lines.length > 0}
        <Empty icon={ScrollText} title="No line has those words">Try fewer, or others.</Empty>
      {:else}
        <Empty icon={ScrollText} title="Nothing has been logged">
          If something goes wrong, it shows here.
        </Empty>
      {/if}
      <p class="small muted">
        {hasEarlier ? `The last ${count(lines.length, 'line')} of` : 'Kept in'} <code>{path}</code>
      </p>
    </div>
  {/snippet}
</Loaded>

<style>
  /* Reversed, so that the view rests at the newest line. */
  .card {
    display: flex;
    flex-direction: column-reverse;
    max-height: calc(100vh - 290px);
    overflow-y: auto;
  }
  pre {
    flex: none;
  }
  code {
    overflow-wrap: anywhere;
  }
</style>
