<!-- Something that waits for the owner: its diffs, and two answers. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import FileText from '@lucide/svelte/icons/file-text';
  import type { Snippet } from 'svelte';
  import type { FileDiff } from '../../src-main/contract/history.ts';
  import Button from '../components/Button.svelte';
  import Decision from '../components/Decision.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import FileChange from './FileChange.svelte';

  interface Props {
    id: number;
    label: string;
    title: string;
    files: FileDiff[];
    yes: string;
    no: string;
    warning?: string;
    icon: Snippet;
    children: Snippet;
    ondecided: () => Promise<unknown>;
  }
  const { id, label, title: heading, files, yes, no, warning, icon, children, ondecided }: Props = $props();
  const action = new Action();
  const PAGE_SIZE = 20;
  let shown = $state(PAGE_SIZE);

  function decide(approve: boolean) {
    void action.run(() => call('review.decide', { agentId: agent.id, id, approve }).finally(ondecided));
  }
</script>

<Decision {label} {icon} about={children}>
  {#snippet title()}{heading}{/snippet}
  {#snippet answers()}
    <Button disabled={action.busy} onclick={() => decide(false)}>{no}</Button>
    <Button kind="primary" icon={Check} disabled={action.busy} onclick={() => decide(true)}>{yes}</Button>
  {/snippet}
  {#if warning}<div class="padded"><Notice tone="warning">{warning}</Notice></div>{/if}
  {#if action.error}<div class="padded"><Notice tone="danger">{action.error}</Notice></div>{/if}
  {#each files.slice(0, shown) as file (file.path)}
    <p class="path row small"><FileText size={14} />{file.path}</p>
    <div><FileChange {file} /></div>
  {/each}
  {#if files.length > shown}
    <div class="padded">
      <Button kind="quiet" onclick={() => (shown += PAGE_SIZE)}>
        {count(files.length - shown, 'more file')}
      </Button>
    </div>
  {/if}
</Decision>

<style>
  .padded {
    padding: 12px;
  }
  .path {
    gap: 6px;
    padding: 6px 12px;
    font-weight: 500;
  }
</style>
