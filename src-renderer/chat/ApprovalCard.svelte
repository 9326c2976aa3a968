<script lang="ts">
  import ShieldQuestion from '@lucide/svelte/icons/shield-question-mark';
  import type { Snippet } from 'svelte';
  import type { Approval, ApprovalAnswer } from '../../src-main/contract/approvals.ts';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { timeOfDay } from '../lib/format.ts';

  /** `children` says where it was asked. */
  const { approval, children }: { approval: Approval; children?: Snippet } = $props();
  const action = new Action();
  const answer = (answer: ApprovalAnswer) =>
    action.run(() => call('approvals.answer', { id: approval.id, answer }));
  const until = $derived(timeOfDay(approval.expiresAt));
</script>

<div class="card stack" role="group" aria-label="Approval">
  <p class="row" role="status">
    <ShieldQuestion size={16} /><strong class="grow">{approval.question}</strong>
  </p>
  {@render children?.()}
  <pre class="verbatim small">{approval.detail}</pre>
  {#if approval.always.length > 0}<div class="small muted">
      “Always allow” means this, until you take it back in Settings:
      {#each approval.always as allows, index (index)}<p class="truncate" title={allows}>• {allows}</p>{/each}
    </div>{/if}
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
  <div class="answers row">
    <Button kind="primary" disabled={action.busy} onclick={() => answer('once')}>Allow once</Button>
    {#if approval.always.length > 0}<Button disabled={action.busy} onclick={() => answer('always')}>
        Always allow
      </Button>{/if}
    <Button disabled={action.busy} onclick={() => answer('deny')}>Deny</Button>
    <span class="small muted">Denied at {until} if you do not answer</span>
  </div>
</div>

<style>
  .card {
    padding: 14px;
    border-color: var(--accent-text);
    overflow-wrap: anywhere;
  }
  .answers {
    flex-wrap: wrap;
  }
  pre {
    border-radius: var(--radius);
  }
</style>
