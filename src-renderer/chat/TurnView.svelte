<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { replyText } from '../../src-main/contract/chat-words.ts';
  import type { Turn } from '../../src-main/contract/chat.ts';
  import Avatar from '../components/Avatar.svelte';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import Time from '../components/Time.svelte';
  import { worded } from '../lib/api.ts';
  import { openSettings } from '../settings/sections.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import ApprovalCard from './ApprovalCard.svelte';
  import Attached from './Attached.svelte';
  import Compacted from './Compacted.svelte';
  import CopyButton from './CopyButton.svelte';
  import Markdown from './Markdown.svelte';
  import SubagentWork from './SubagentWork.svelte';
  import ToolCard from './ToolCard.svelte';
  import TurnChanges from './TurnChanges.svelte';
  import TurnReceipt from './TurnReceipt.svelte';
  import TurnView from './TurnView.svelte';

  interface Props {
    turn: Turn;
    isSought?: boolean;
    /** It was tried again, and the model is no longer sent it. */
    isReplaced?: boolean;
    onretry?: () => void;
    oncancel?: () => void;
  }
  const { turn, isSought = false, isReplaced = false, onretry, oncancel }: Props = $props();
  let isUnfolded = $state(false);
  const running = $derived(turn.status === 'running');
  let showingReceipt = $state(false);
  let showingSubagent = $state<string>();
  const activity = $derived.by(() => {
    if (turn.status === 'queued') return 'Waiting for its turn…';
    if (!running) return undefined;
    if (turn.isCompacting) return 'Making room in a long conversation…';
    return turn.approval ? 'Waiting for you…' : turn.parts.length === 0 ? 'Thinking…' : 'Working…';
  });
  const mayHaveWritten = $derived(
    turn.parts.some(({ type }) => type === 'tool') || !!turn.compaction?.saved.length,
  );
  const reveal = (element: HTMLElement) => element.scrollIntoView({ block: 'center' });
</script>

{#snippet retry()}
  {#if onretry}<Button size="small" onclick={onretry}>Try again</Button>{/if}
{/snippet}

{#if isReplaced && !isSought}
  <div class="earlier">
    <Button
      kind="quiet"
      size="small"
      icon={RotateCw}
      aria-expanded={isUnfolded}
      onclick={() => (isUnfolded = !isUnfolded)}
    >
      {isUnfolded ? 'Hide' : 'Show'} the earlier try
    </Button>
  </div>
{/if}
{#if !isReplaced || isSought || isUnfolded}
  {#if turn.compaction}<Compacted compaction={turn.compaction} />{/if}
  {#if turn.attachments?.length}
    <div class="files row">
      {#each turn.attachments as file, index (index)}<Attached
          {file}
          isStored={turn.status !== 'queued'}
        />{/each}
    </div>
  {/if}
  {#if turn.from}
    <p class="sender small muted" {@attach isSought && reveal}>{turn.from}</p>
  {:else}
    <article aria-label="Your message" class={['message', { isSought }]} {@attach isSought && reveal}>
      {turn.text}
    </article>
  {/if}
  <article aria-label="Reply" class="reply">
    <Avatar emoji={agent.status?.identity.emoji} size={26} />
    <div class="parts grow stack">
      {#if turn.notices?.length}
        <Notice tone="warning">
          {#each turn.notices as notice, index (index)}<p>{worded(notice)}</p>{/each}
          {#snippet actions()}
            <Button size="small" onclick={() => navigation.go('activity')}>Open Activity</Button>
            <Button size="small" onclick={() => navigation.go('context')}>Open Context</Button>
          {/snippet}
        </Notice>
      {/if}
      {#if turn.warning}<Notice tone="warning">{turn.warning}</Notice>{/if}
      {#each turn.parts as part, index (index)}
        {#if part.type === 'text'}<Markdown
            text={turn.isNotice ? worded(part.text) : part.text}
          />{:else}<ToolCard {part} {running} onopen={() => (showingSubagent = part.subagent)} />{/if}
      {/each}
      {#if running && turn.approval}
        {#key turn.approval.id}<ApprovalCard approval={turn.approval} />{/key}
      {/if}
      {#if turn.status === 'failed'}
        <Notice tone="danger" title="The reply failed">
          {worded(turn.error)}
          {#snippet actions()}{@render retry()}{#if onretry && agent.status?.stage === 'ready'}<Button
                size="small"
                onclick={() => openSettings('models')}
              >
                Models and keys
              </Button>{/if}{/snippet}
        </Notice>
      {:else if turn.status === 'interrupted'}
        <Notice tone="warning" actions={retry}>
          This reply was cut off, because Apus stopped in the middle of it.
        </Notice>
      {:else if turn.status === 'stopped'}
        <Notice actions={retry}>This reply was stopped before it was finished.</Notice>
      {:else if turn.error}
        <Notice tone="warning">{worded(turn.error)}</Notice>
      {:else if !activity && turn.parts.length === 0}
        <Notice actions={retry}>The model sent an empty reply.</Notice>
      {/if}
      {#if !activity && mayHaveWritten}<TurnChanges turnId={turn.id} />{/if}
      <footer class="row small muted">
        {#if activity}
          <span class="working">{activity}</span>
          {#if turn.status === 'queued' && oncancel}<Button kind="quiet" size="small" onclick={oncancel}>
              Cancel
            </Button>{/if}
        {:else if turn.from}
          <span class="alone"><Time at={turn.at} /></span>
        {:else}
          {const said = $derived(replyText(turn))}
          <Button kind="quiet" size="small" icon={Eye} onclick={() => (showingReceipt = true)}>
            What was sent
          </Button>
          {#if said}<CopyButton text={said} />{/if}
          {#if onretry && turn.status === 'done' && turn.parts.length > 0}<Button
              kind="quiet"
              size="small"
              icon={RotateCw}
              label="Try again"
              onclick={onretry}
            />{/if}
          <span class="alone"><Time at={turn.at} /></span>
        {/if}
      </footer>
    </div>
  </article>
{/if}
{#if showingReceipt}<TurnReceipt {turn} onclose={() => (showingReceipt = false)} />{/if}
{#if showingSubagent}<SubagentWork sessionKey={showingSubagent} onclose={() => (showingSubagent = undefined)}>
    {#snippet show(own)}<TurnView turn={own} />{/snippet}
  </SubagentWork>{/if}

<style>
  .files {
    flex-wrap: wrap;
    justify-content: flex-end;
    margin-bottom: -12px;
  }
  .earlier {
    margin-bottom: -14px;
    text-align: right;
  }
  .isSought {
    outline: 2px solid var(--accent-text);
  }
  .message {
    align-self: flex-end;
    max-width: 82%;
    padding: 8px 14px;
    border-radius: var(--radius-large) var(--radius-large) 4px;
    background: var(--accent-soft);
    font-size: var(--text-reading);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    unicode-bidi: plaintext;
  }
  .reply {
    display: flex;
    gap: 12px;
  }
  .parts {
    gap: 6px;
  }
  .parts > :global(:is(.card + .markdown, .markdown + .card)) {
    margin-top: 6px;
  }
  footer {
    gap: 0;
    height: 26px;
    margin-left: -9px;
  }
  .alone {
    margin-left: 9px;
  }
  .sender {
    margin: 0 0 -14px 38px;
    font-weight: 600;
  }
  .working {
    margin: 0 4px 0 9px;
    animation: pulse 1.4s infinite;
  }
</style>
