<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { Turn } from '../../src-main/contract/chat.ts';
  import { isRitualTool } from '../../src-main/contract/ritual.ts';
  import Composer from '../chat/Composer.svelte';
  import { openConversation } from '../chat/conversations.ts';
  import Obstacle from '../chat/Obstacle.svelte';
  import TurnView from '../chat/TurnView.svelte';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import type { Meeting } from './meeting.svelte.ts';

  /** `children` stand above the first message. */
  const { meeting, onform, children }: { meeting: Meeting; onform: () => void; children: Snippet } = $props();

  /** A model speaks only when spoken to, so Apus says this for the owner. */
  const OPENING = 'Hello! Please introduce yourself.';
  const TURNS_OF_PATIENCE = 3;

  const conversation = untrack(() => openConversation(agent.id, agent.workspace, meeting.now.sessionKey));
  const ready = $derived(gateway.status.state === 'running');
  const last = $derived(conversation.turns.at(-1));
  const replaced = $derived(new Set(conversation.turns.map(({ replaces }) => replaces)));
  const problem = $derived(conversation.sendError ?? conversation.loadError);
  const isStuck = $derived.by(() => {
    if (conversation.busy || meeting.isComplete) return false;
    const isNotNoting = meeting.now.heard.length === 0 && conversation.turns.length >= TURNS_OF_PATIENCE;
    return isNotNoting || !!problem || !!last?.error || gateway.status.state === 'failed';
  });
  let scroller = $state<HTMLElement>();

  function send(text: string) {
    scroller?.scrollTo({ top: 0 });
    void conversation.send(text);
  }

  let hasOpened = false;
  $effect(() => {
    if (hasOpened || !ready || !conversation.loaded || conversation.loadError || last) return;
    hasOpened = true;
    untrack(() => send(OPENING));
  });
  $effect(() => meeting.hear(conversation.turns));

  /** The card beside the chat shows what was noted. A turn that did nothing else keeps its calls. */
  function shown(turn: Turn): Turn {
    const parts = turn.parts.filter((part) => part.type !== 'tool' || !isRitualTool(part.name));
    const isSilent = parts.length === 0 && turn.status === 'done';
    return { ...turn, parts: isSilent ? turn.parts : parts, from: turn.text === OPENING ? ' ' : turn.from };
  }
</script>

<div class="scroller" bind:this={scroller}>
  <div class="turns" role="log" aria-label="Messages" aria-busy={conversation.busy}>
    {@render children()}
    {#each conversation.turns as turn (turn.id)}
      <TurnView
        turn={shown(turn)}
        isReplaced={replaced.has(turn.id)}
        oncancel={() => conversation.cancel(turn)}
        onretry={ready && turn === last ? () => conversation.sendAgain(turn) : undefined}
      />
    {/each}
  </div>
</div>
<Obstacle />
{#if problem}<Notice tone="danger">{problem}</Notice>{/if}
{#if isStuck}
  <Notice>
    A short form does the same, without the model.
    {#snippet actions()}<Button size="small" onclick={onform}>Fill in the form</Button>{/snippet}
  </Notice>
{/if}
<Composer
  bind:text={conversation.draft.value}
  bind:attachments={conversation.attachments}
  ready={ready && !conversation.sending}
  busy={conversation.busy}
  onsend={send}
  onstop={() => conversation.stop()}
/>

<style>
  /* Reversed, so that the view rests at the newest text. */
  .scroller {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    overflow-y: auto;
  }
  .turns {
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    gap: 12px;
    padding-right: 4px;
  }
  .turns > :global(.sender) {
    display: none;
  }
</style>
