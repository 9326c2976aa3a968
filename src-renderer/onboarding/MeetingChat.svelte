<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { Turn } from '../../src-main/contract/chat.ts';
  import { isRitualTool } from '../../src-main/contract/ritual.ts';
  import ConversationView from '../chat/ConversationView.svelte';
  import { openConversation } from '../chat/conversations.ts';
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
  const problem = $derived(conversation.sendError ?? conversation.loadError);
  const isStuck = $derived.by(() => {
    if (conversation.busy || meeting.isComplete) return false;
    const isNotNoting = meeting.now.heard.length === 0 && conversation.turns.length >= TURNS_OF_PATIENCE;
    return isNotNoting || !!problem || !!last?.error || gateway.status.state === 'failed';
  });

  let hasOpened = false;
  $effect(() => {
    if (hasOpened || !ready || !conversation.loaded || conversation.loadError || last) return;
    hasOpened = true;
    untrack(() => void conversation.send(OPENING));
  });
  $effect(() => meeting.hear(conversation.turns));

  /** The card beside the chat shows what was noted. A turn that did nothing else keeps its calls. */
  function shown(turn: Turn): Turn {
    const parts = turn.parts.filter((part) => part.type !== 'tool' || !isRitualTool(part.name));
    const isSilent = parts.length === 0 && turn.status === 'done';
    return { ...turn, parts: isSilent ? turn.parts : parts, from: turn.text === OPENING ? ' ' : turn.from };
  }
</script>

{#snippet above()}<div class="above">{@render children()}</div>{/snippet}
{#snippet notice()}
  {#if isStuck}
    <Notice>
      A short form does the same, without the model.
      {#snippet actions()}<Button size="small" onclick={onform}>Fill in the form</Button>{/snippet}
    </Notice>
  {/if}
{/snippet}

<div class="chat">
  <ConversationView sessionKey={meeting.now.sessionKey} guide={{ above, notice, shown }} />
</div>

<style>
  .chat {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    /* The conversation's own margins would indent it under the heading. */
    margin: -24px -20px -8px;
  }
  .above {
    margin-bottom: 12px;
  }
  .chat :global(.sender) {
    display: none;
  }
</style>
