<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import MessageCircle from '@lucide/svelte/icons/message-circle';
  import SearchX from '@lucide/svelte/icons/search-x';
  import type { MemoryResult } from '../../src-main/contract/memory.ts';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Time from '../components/Time.svelte';
  import { call, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';

  const { query }: { query: string } = $props();
  const found = new Query(
    () => call('memory.search', { agentId: agent.id, query, limit: 30 }),
    ['files.changed'],
  );

  /** Plain and marked stretches, by turns. */
  const stretches = ({ text, marks }: MemoryResult) =>
    [0, ...marks.flat()].map((start, at, edges) => text.slice(start, edges[at + 1]));

  function open({ path, line, conversation }: MemoryResult) {
    if (conversation) navigation.openConversation(conversation.sessionKey, conversation.turnId);
    else navigation.openFile({ path, line });
  }
</script>

<Loaded query={found} label="Searching">
  {#snippet children({ results, note })}
    {#if note}<Notice>{worded(note)}</Notice>{/if}
    {#if results.length === 0}
      <Empty icon={SearchX} title="Nothing found">Try other words, or a date.</Empty>
    {:else}
      <ul aria-label="Search results">
        {#each results as result (result)}
          {const { path, line, conversation } = $derived(result)}
          <li>
            <button type="button" onclick={() => open(result)}>
              <span class="row small muted">
                {#if conversation}
                  <MessageCircle size={14} />
                  <span class="truncate">{conversation.title}</span>
                  <Time at={conversation.at} />
                  {#if conversation.untrusted}<span>· Had read outside text</span>{/if}
                {:else}
                  <FileText size={14} />
                  <span class="truncate">{path}, line {line}</span>
                {/if}
              </span>
              <span dir="auto">
                {#each stretches(result) as text, at (at)}{#if at % 2}<mark>
                      {text}
                    </mark>{:else}{text}{/if}{/each}
              </span>
            </button>
          </li>
        {/each}
      </ul>
    {/if}
  {/snippet}
</Loaded>

<style>
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    width: 100%;
    padding: 8px 10px;
    border-radius: var(--radius-small);
    overflow-wrap: anywhere;
  }
  button:hover {
    background: var(--hover);
  }
  mark {
    border-radius: 2px;
    background: var(--accent-soft);
    color: inherit;
    font-weight: 600;
  }
</style>
