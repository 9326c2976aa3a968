<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import type { Turn } from '../../src-main/contract/chat.ts';
  import Avatar from '../components/Avatar.svelte';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import Time from '../components/Time.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import ApprovalCard from './ApprovalCard.svelte';
  import Attached from './Attached.svelte';
  import Compacted from './Compacted.svelte';
  import Markdown from './Markdown.svelte';
  import SubagentWork from './SubagentWork.svelte';
  import ToolCard from './ToolCard.svelte';
  import TurnReceipt from './TurnReceipt.svelte';
  import TurnView from './TurnView.svelte';
  import UndoButton from './UndoButton.svelte';

  const {
    turn,
    isSought = false,
    onretry,
  }: { turn: Turn; isSought?: boolean; onretry?: () => void } = $props();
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
  {#if onretry}<Button size="small" onclick={onretry}>Send again</Button>{/if}
{/snippet}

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
        {#each turn.notices as notice, index (index)}<p>{notice}</p>{/each}
        {#snippet actions()}
          <Button size="small" onclick={() => navigation.go('activity')}>Open Activity</Button>
          <Button size="small" onclick={() => navigation.go('context')}>Open Context</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if turn.warning}<Notice tone="warning">{turn.warning}</Notice>{/if}
    {#each turn.parts as part, index (index)}
      {#if part.type === 'text'}<Markdown text={part.text} />{:else}<ToolCard
          {part}
          {running}
          onopen={() => (showingSubagent = part.subagent)}
        />{/if}
    {/each}
    {#if running && turn.approval}
      {#key turn.approval.id}<ApprovalCard approval={turn.approval} />{/key}
    {/if}
    {#if turn.status === 'failed'}
      <Notice tone="danger" title="The reply failed" actions={retry}>{turn.error}</Notice>
    {:else if turn.status === 'interrupted'}
      <Notice tone="warning" actions={retry}>
        This reply was cut off, because the gateway ended in the middle of it.
      </Notice>
    {:else if turn.status === 'stopped'}
      <Notice actions={retry}>This reply was stopped before it was finished.</Notice>
    {:else if turn.error}
      <Notice tone="warning">{turn.error}</Notice>
    {:else if !activity && turn.parts.length === 0}
      <Notice actions={retry}>The model sent an empty reply.</Notice>
    {/if}
    <footer class="row small muted">
      {#if activity}
        <span class="working">{activity}</span>
      {:else if turn.from}
        <span class="alone"><Time at={turn.at} /></span>
      {:else}
        <Button kind="quiet" size="small" icon={Eye} onclick={() => (showingReceipt = true)}>
          What was sent
        </Button>
        {#if mayHaveWritten}<UndoButton turnId={turn.id} />{/if}
        <Time at={turn.at} />
      {/if}
    </footer>
  </div>
</article>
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
  }
  .reply {
    display: flex;
    gap: 12px;
  }
  .parts {
    gap: 6px;
  }
  footer {
    gap: 4px;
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
    margin-left: 9px;
    animation: pulse 1.4s infinite;
  }
</style>
