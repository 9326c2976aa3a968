<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import SquarePen from '@lucide/svelte/icons/square-pen';
  import { untrack } from 'svelte';
  import { waitingApprovals } from '../activity/waiting.ts';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import ListItem from '../components/ListItem.svelte';
  import Loaded from '../components/Loaded.svelte';
  import More from '../components/More.svelte';
  import SplitView from '../components/SplitView.svelte';
  import { shortcuts } from '../files/shortcuts.ts';
  import { call } from '../lib/api.ts';
  import { arrowKeys } from '../lib/arrow-keys.ts';
  import { timeAgo } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { Remembered } from '../lib/remembered.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { nowMs } from '../state/clock.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import ConversationBar from './ConversationBar.svelte';
  import { isRun } from './conversations.ts';
  import ConversationView from './ConversationView.svelte';
  import SearchResults from './SearchResults.svelte';

  const current = new Remembered([agent.workspace, 'conversation'], 'main');
  /** The conversation with no message yet. It is reused until it has one, so its draft stays reachable. */
  const fresh = new Remembered([agent.workspace, 'fresh-conversation'], 'main');
  const PAGE_SIZE = 60;
  let limit = $state(PAGE_SIZE);
  const stored = new Query(
    () => call('sessions.list', { agentId: agent.id, limit, including: [current.value, fresh.value] }),
    ['turn.updated'],
  );
  const asking = waitingApprovals();
  const needing = $derived(new Set(asking.value?.approvals.map(({ sessionKey }) => sessionKey)));
  const find = (key: string) => stored.value?.sessions.find((session) => session.key === key);

  const session = $derived(find(current.value));
  let query = $state('');
  let sought = $state<string>();

  function open(key: string, turnId?: string) {
    current.value = key;
    sought = turnId;
  }

  $effect(() => {
    const wanted = navigation.wantedConversation;
    if (!wanted) return;
    untrack(() => open(wanted.sessionKey, wanted.turnId));
    navigation.wantedConversation = undefined;
  });

  async function afterDeleting() {
    await stored.refresh();
    query = '';
    startNew();
  }

  function startNew() {
    if (find(fresh.value)) fresh.value = crypto.randomUUID();
    open(fresh.value);
  }
</script>

<svelte:window onkeydowncapture={shortcuts({ n: startNew })} />

<SplitView title="Chat">
  {#snippet action()}
    <Button kind="quiet" icon={SquarePen} label="New conversation" onclick={startNew} />
  {/snippet}
  {#snippet list()}<div {@attach arrowKeys}>
      <input
        class="input search"
        type="search"
        aria-label="Search conversations"
        placeholder="Search"
        maxlength={500}
        bind:value={query}
      />
      {#if query.trim()}
        <SearchResults {query} current={sought} onchoose={(hit) => open(hit.sessionKey, hit.turnId)} />
      {:else}
        <Loaded query={stored}>
          {#snippet children({ sessions })}
            <ul aria-label="Conversations">
              {#if !find(fresh.value)}
                <ListItem
                  title="New conversation"
                  detail="No messages yet"
                  current={current.value === fresh.value}
                  onclick={startNew}
                />
              {/if}
              {#each sessions as { key, title, updatedAt } (key)}
                <ListItem
                  {title}
                  detail={timeAgo(updatedAt, nowMs())}
                  current={key === current.value}
                  onclick={() => open(key)}
                >
                  {#snippet mark()}{#if needing.has(key)}<Badge tone="warning">
                        Needs you
                      </Badge>{/if}{/snippet}
                </ListItem>
              {/each}
            </ul>
            {#if sessions.length >= limit}
              <More
                label="Show older conversations"
                shown={sessions.length}
                onmore={() => (limit += PAGE_SIZE)}
              />
            {/if}
          {/snippet}
        </Loaded>
      {/if}
    </div>
  {/snippet}
  {#if session}<ConversationBar
      {session}
      onrenamed={stored.refresh}
      ondeleted={afterDeleting}
    />{:else if isRun(current.value)}
    <header class="bar row">
      <h2 class="grow">What a scheduled run did</h2>
      <Button kind="quiet" size="small" icon={ArrowLeft} onclick={() => navigation.go('schedules')}>
        Back to Schedules
      </Button>
    </header>{/if}
  {#key current.value}<ConversationView sessionKey={current.value} {sought} />{/key}
</SplitView>

<style>
  .search {
    width: 100%;
    margin: 3px 0 8px;
  }
</style>
