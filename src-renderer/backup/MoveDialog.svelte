<!-- An export or a restore: its form, and then what was carried and what was left out. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { describeCarried, type Exported, type Restored } from '../../src-main/contract/moving.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import LeftOut from './LeftOut.svelte';

  interface Props {
    title: string;
    verb: string;
    run: () => Promise<Exported | Restored>;
    onclose: () => void;
    children: Snippet;
  }
  const { title, verb, run, onclose, children }: Props = $props();
  const action = new Action();
  let result = $state.raw<Exported | Restored>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(async () => (result = await run()));
  }
</script>

<Dialog {title} {onclose}>
  {#if result}
    <div class="stack">
      <Notice tone="good" title="{'file' in result ? 'Exported' : 'Restored'} {describeCarried(result)}">
        <code>{'file' in result ? result.file : result.workspace}</code>
      </Notice>
      {#if result.leftOut.length > 0}
        <h3>Left out</h3>
        <LeftOut files={result.leftOut} />
      {/if}
      <footer class="row"><Button kind="primary" onclick={onclose}>Done</Button></footer>
    </div>
  {:else}
    <form class="stack" onsubmit={submit}>
      {@render children()}
      {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
      <footer class="row">
        <Button onclick={onclose}>Cancel</Button>
        <Button type="submit" kind="primary" busy={action.busy}>{verb}</Button>
      </footer>
    </form>
  {/if}
</Dialog>

<style>
  code {
    overflow-wrap: anywhere;
  }
  h3 {
    font-size: var(--text-body);
  }
  footer {
    justify-content: end;
  }
</style>
