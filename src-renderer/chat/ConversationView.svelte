<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { untrack, type Snippet } from 'svelte';
  import type { Turn } from '../../src-main/contract/chat.ts';
  import Button from '../components/Button.svelte';
  import Loading from '../components/Loading.svelte';
  import More from '../components/More.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { afterFirstScreen } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Choices from './Choices.svelte';
  import Composer from './Composer.svelte';
  import { isRun, openConversation } from './conversations.ts';
  import FolderChoice from './FolderChoice.svelte';
  import Obstacle from './Obstacle.svelte';
  import TurnBlock from './TurnBlock.svelte';
  import TurnView from './TurnView.svelte';
  import Welcome from './Welcome.svelte';

  interface Props {
    sessionKey: string;
    /** A turn to bring into view. */
    sought?: string;
    /** For a conversation that Apus leads, which has no welcome and no choices. */
    guide?: { above: Snippet; notice: Snippet; shown: (turn: Turn) => Turn };
  }
  const { sessionKey, sought, guide }: Props = $props();
  const conversation = untrack(() => openConversation(agent.id, agent.workspace, sessionKey));
  const whyReadOnly = $derived.by(() => {
    if (isRun(sessionKey)) return 'This ran by itself, so it can only be read.';
    // What was typed here would become part of what the others' agent knows.
    return sessionKey.startsWith('group:telegram:')
      ? 'This is a Telegram chat with other people. Write to them in Telegram.'
      : undefined;
  });
  const AWAY_PX = 400;
  const paging = new Action();
  const seeking = new Action();
  const blocks = $derived(conversation.blocks);
  const lastBlock = $derived(blocks.at(-1)?.[0] ?? 0);
  const lastId = $derived(conversation.turns.at(-1)?.id);
  const replaced = $derived(new Set(conversation.turns.map(({ replaces }) => replaces)));
  let isAway = $state(false);
  // What is sent while the agent starts waits for it.
  const ready = $derived(
    agent.status?.model !== undefined && ['running', 'starting'].includes(gateway.status.state),
  );
  let scroller = $state<HTMLElement>();
  let composer = $state<Composer>();

  function toLatest() {
    scroller?.scrollTo({ top: 0 });
    composer?.focus();
  }

  function send(text: string) {
    toLatest();
    void conversation.send(text);
  }

  $effect(() => {
    const turnId = sought;
    if (turnId) untrack(() => void seeking.run(() => conversation.reach(turnId)));
  });

  function suggest(text: string) {
    conversation.draft.value = text;
    composer?.focus();
  }
</script>

{#snippet show(turn: Turn)}
  <TurnView
    turn={guide?.shown(turn) ?? turn}
    isSought={turn.id === sought && !seeking.busy}
    isReplaced={replaced.has(turn.id)}
    onretry={ready && !whyReadOnly && turn.id === lastId ? () => conversation.sendAgain(turn) : undefined}
    oncancel={() => conversation.cancel(turn)}
  />
{/snippet}

<div
  class="scroller"
  data-scrolls
  bind:this={scroller}
  onscroll={() => (isAway = (scroller?.scrollTop ?? 0) < -AWAY_PX)}
>
  {#if !conversation.loaded}
    <Loading />
  {:else if conversation.turns.length === 0 && !conversation.loadError && !guide}
    {#if whyReadOnly}<div class="turns column">
        <Notice>Nothing of this is kept any more.</Notice>
      </div>{:else}<Welcome onsuggest={conversation.draft.value ? undefined : suggest} />{/if}
  {:else}
    <!-- Messages that are drawn by scrolling to them are not news. -->
    <div
      class="turns column"
      role="log"
      aria-label="Messages"
      aria-live={isAway ? 'off' : 'polite'}
      aria-busy={conversation.busy}
    >
      {@render guide?.above()}
      {#if conversation.hasEarlier}
        <More
          label="Show earlier messages"
          shown={conversation.turns.length}
          onmore={() => paging.run(() => conversation.loadEarlier())}
        />
      {/if}
      {#if paging.error ?? seeking.error}<Notice tone="danger">{paging.error ?? seeking.error}</Notice>{/if}
      {#each blocks as [number, turns] (number)}
        <TurnBlock
          {turns}
          {show}
          isKept={number >= lastBlock - 1 || (!!sought && turns.some(({ id }) => id === sought))}
        />
      {/each}
      {#if conversation.loadError}
        <Notice tone="danger" title="This conversation could not be loaded">
          {conversation.loadError}
          {#snippet actions()}<Button size="small" onclick={() => conversation.load()}>
              Try again
            </Button>{/snippet}
        </Notice>
      {/if}
    </div>
  {/if}
</div>
<div class="dock">
  {#if isAway}<div class="latest">
      <Button icon={ArrowDown} label="Go to the latest message" onclick={toLatest} />
    </div>{/if}
  <div class="column stack">
    <Obstacle />
    {#if conversation.needsReview}
      <Notice tone="warning" title="Your message is kept, and has not been sent">
        {conversation.sendError}
        {#snippet actions()}
          <Button size="small" onclick={() => navigation.go('activity')}>Open Activity</Button>
        {/snippet}
      </Notice>
    {:else if conversation.sendError && ready}
      <Notice tone="danger">{conversation.sendError}</Notice>
    {/if}
    {@render guide?.notice()}
    {#if whyReadOnly}<Notice>{whyReadOnly}</Notice>{:else}
      <Composer
        bind:this={composer}
        bind:text={conversation.draft.value}
        bind:attachments={conversation.attachments}
        ready={ready && !conversation.sending}
        busy={conversation.busy}
        onsend={send}
        onstop={() => conversation.stop()}
      />
      {#if !guide}<div class="choices row">
          {#await afterFirstScreen then}{#if !sessionKey.startsWith('group:')}<FolderChoice
                {sessionKey}
              />{/if}
            <Choices {sessionKey} />{/await}
        </div>{/if}
    {/if}
  </div>
</div>

<style>
  /* Reversed, so that the view rests at the newest text and stays put when earlier turns are added. */
  .scroller {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    overflow-y: auto;
    padding: 0 14px;
    scrollbar-gutter: stable both-edges;
  }
  .column {
    width: 100%;
    max-width: var(--column-width);
    margin: 0 auto;
  }
  .turns {
    flex: 1 0 auto;
    padding-top: 24px;
  }
  .dock {
    position: relative;
    padding: 4px 20px 8px;
  }
  .latest {
    position: absolute;
    top: -38px;
    left: calc(50% - 15px);
  }
  .choices {
    flex-wrap: wrap;
    gap: 2px;
    min-height: 26px;
    margin-top: -6px;
  }
</style>
