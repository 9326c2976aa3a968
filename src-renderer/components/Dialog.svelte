<!-- Open for as long as it is mounted. The native element traps focus and closes on Escape. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  interface Props {
    title: string;
    wide?: boolean;
    onclose: () => void;
    children: Snippet;
  }
  const { title, wide = false, onclose, children }: Props = $props();

  function show(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    // Left to itself the browser picks the close button, where Enter does the opposite of what was asked for.
    const first = 'input:not([type=radio], [type=checkbox]), select, [data-first]';
    (dialog.querySelector<HTMLElement>(first) ?? dialog).focus();
    // A dialog that is removed rather than closed does not give focus back by itself.
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog class={{ wide }} aria-label={title} tabindex="-1" {onclose} {@attach show}>
  <header class="row">
    <h2 class="grow truncate">{title}</h2>
    <Button kind="quiet" icon={X} label="Close" onclick={onclose} />
  </header>
  <div class="body">{@render children()}</div>
</dialog>

<style>
  dialog {
    width: 440px;
    max-height: calc(100vh - 64px);
    padding: 0;
    outline: none;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--surface);
    color: var(--text);
    box-shadow: var(--shadow-high);
    animation: appear var(--quick);
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: light-dark(#14142b40, #00000090);
  }
  .wide {
    width: var(--column-width);
  }
  header {
    padding: 14px 14px 6px 20px;
  }
  h2 {
    font-size: var(--text-heading);
  }
  .body {
    position: relative;
    overflow-y: auto;
    padding: 4px 20px 20px;
    scroll-padding-bottom: 64px;
  }
</style>
