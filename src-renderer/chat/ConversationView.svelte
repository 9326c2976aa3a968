<script lang="ts">
  import { untrack } from 'svelte';
  import Button from '../components/Button.svelte';
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Composer from './Composer.svelte';
  import { openConversation } from './conversations.ts';
  import FolderChoice from './FolderChoice.svelte';
  import Obstacle from './Obstacle.svelte';
  import TurnView from './TurnView.svelte';
  import Welcome from './Welcome.svelte';

  /** `sought` is a turn to bring into view. */
  const { sessionKey, sought }: { sessionKey: string; sought?: string } = $props();
  const conversation = untrack(() => openConversation(agent.id, agent.workspace, sessionKey));
  const whyReadOnly = $derived.by(() => {
    if (/^(cron|background):/.test(sessionKey)) return 'This ran by itself, so it can only be read.';
    // What was typed here would become part of what the others' agent knows.
    return sessionKey.startsWith('group:telegram:')
      ? 'This is a Telegram chat with other people. Write to them in Telegram.'
      : undefined;
  });
  const paging = new Action();
  const ready = $derived(agent.status?.model !== undefined && gateway.status.state === 'running');
  let scroller = $state<HTMLElement>();
  let composer = $state<Composer>();

  function send(text: string) {
    scroller?.scrollTo({ top: 0 });
    void conversation.send(text);
  }

  $effect(() => {
    const turnId = sought;
    if (turnId) untrack(() => void paging.run(() => conversation.reach(turnId)));
  });

  function suggest(text: string) {
    conversation.draft.value = text;
    composer?.focus();
  }
</script>

<div class="scroller" bind:this={scroller}>
  {#if !conversation.loaded}
    <Loading />
  {:else if conversation.turns.length === 0 && !conversation.loadError}
    {#if whyReadOnly}<div class="turns column">
        <Notice>Nothing of this is kept any more.</Notice>
      </div>{:else}<Welcome onsuggest={conversation.draft.value ? undefined : suggest} />{/if}
  {:else}
    <div class="turns column" role="log" aria-label="Messages" aria-busy={conversation.busy}>
      {#if conversation.hasEarlier}
        <Button kind="quiet" busy={paging.busy} onclick={() => paging.run(() => conversation.loadEarlier())}>
          Show earlier messages
        </Button>
      {/if}
      {#if paging.error}<Notice tone="danger">{paging.error}</Notice>{/if}
      {#each conversation.turns as turn, index (turn.id)}
        <TurnView
          {turn}
          isSought={turn.id === sought && !paging.busy}
          onretry={ready && !whyReadOnly && index === conversation.turns.length - 1
            ? () => conversation.sendAgain(turn)
            : undefined}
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
      {#if !sessionKey.startsWith('group:')}<FolderChoice {sessionKey} />{/if}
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
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    gap: 20px;
    padding: 24px 0 16px;
  }
  .dock {
    padding: 4px 20px 18px;
  }
</style>
