<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import { isClosed, originWords, stateWords } from '../../src-main/contract/fact-words.ts';
  import { MAX_FACT_CHARS, type ListedFact } from '../../src-main/contract/facts.ts';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { dayName } from './days.ts';

  const { fact, onforget }: { fact: ListedFact; onforget: () => void } = $props();

  const action = new Action();
  let isCorrecting = $state(false);
  let text = $state('');
  const which = $derived({ agentId: agent.id, id: fact.id });
  const isAsked = $derived(fact.state === 'needs_review');
  const details = $derived(
    [
      originWords[fact.origin],
      fact.origin !== 'owner' && `${Math.round(fact.score * 100)}% sure`,
      fact.timesSeen > 1 && `heard ${fact.timesSeen} times`,
      fact.lastSeen && dayName(fact.lastSeen, { dateStyle: 'medium' }),
      fact.until && `until ${dayName(fact.until, { dateStyle: 'medium' })}`,
    ].filter(Boolean),
  );

  function correct() {
    text = fact.text;
    isCorrecting = true;
  }
</script>

<li class="stack" aria-label={fact.text}>
  <div class="row">
    <div class="grow">
      <p class={{ muted: isClosed(fact) }}>{fact.text}</p>
      {#if isAsked && fact.replacesText}<p class="small">Instead of “{fact.replacesText}”</p>{/if}
      <p class="small muted">{details.join(' · ')}</p>
    </div>
    {#if fact.state === 'active'}
      {#if !fact.fits}<Badge tone="warning">No room to send it</Badge>{/if}
    {:else if !isAsked}
      <Badge>{stateWords[fact.state]}</Badge>
    {/if}
    {#if fact.state !== 'active' || fact.origin !== 'owner'}
      <Button
        size="small"
        kind={isAsked ? 'primary' : 'plain'}
        onclick={() => action.run(() => call('facts.confirm', which))}
      >
        Confirm
      </Button>
    {/if}
    {#if !isClosed(fact) && fact.origin !== 'owner'}
      <Button size="small" onclick={() => action.run(() => call('facts.reject', which))}>Not true</Button>
    {/if}
    <div class="tools">
      {#if fact.sessionKey}
        <Button
          kind="quiet"
          size="small"
          icon={MessageSquare}
          label="Show where it came from"
          onclick={() => fact.sessionKey && navigation.openConversation(fact.sessionKey, fact.source)}
        />
      {/if}
      <Button kind="quiet" size="small" icon={Pencil} label="Correct" onclick={correct} />
      <Button kind="quiet" size="small" icon={Trash} label="Forget" onclick={onforget} />
    </div>
  </div>
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
</li>

{#if isCorrecting}
  <Confirm
    title="Correct this fact"
    verb="Save"
    onconfirm={() => call('facts.correct', { ...which, text })}
    onclose={() => (isCorrecting = false)}
  >
    <Field label="What is true" required maxlength={MAX_FACT_CHARS} bind:value={text} />
  </Confirm>
{/if}

<style>
  li {
    padding: 10px 10px 10px 16px;
  }
  p {
    overflow-wrap: anywhere;
  }
  .tools {
    display: flex;
  }
</style>
