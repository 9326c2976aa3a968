<!-- Asks before an action, and stays open with the reason if the action fails. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Action } from '../lib/action.svelte.ts';
  import Button from './Button.svelte';
  import Dialog from './Dialog.svelte';
  import Notice from './Notice.svelte';

  interface Props {
    title: string;
    verb: string;
    danger?: boolean;
    /** It gives something away, so a stray Enter must not confirm it. */
    risky?: boolean;
    wide?: boolean;
    onconfirm: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }
  const {
    title,
    verb,
    danger = false,
    risky = danger,
    wide = false,
    onconfirm,
    onclose,
    children,
  }: Props = $props();
  const action = new Action();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(async () => {
      await onconfirm();
      onclose();
    });
  }
</script>

<Dialog {title} {wide} {onclose}>
  <form class="stack" onsubmit={submit}>
    {@render children()}
    {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
    <footer class="row">
      <Button data-first={risky || undefined} onclick={onclose}>Cancel</Button>
      <Button type="submit" data-first kind={danger ? 'danger' : 'primary'} busy={action.busy}>{verb}</Button>
    </footer>
  </form>
</Dialog>

<style>
  form {
    overflow-wrap: anywhere;
  }
  footer {
    /* A long form scrolls under its buttons. */
    position: sticky;
    bottom: -20px;
    justify-content: flex-end;
    gap: 8px;
    margin: -6px -20px -20px;
    padding: 12px 20px 20px;
    background: var(--surface);
  }
</style>
