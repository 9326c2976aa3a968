<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import X from '@lucide/svelte/icons/x';
  import Square from '@lucide/svelte/icons/square';
  import { onMount } from 'svelte';
  import { ATTACHABLE_TYPES } from '../../src-main/contract/attachment-limits.ts';
  import type { Attachment } from '../../src-main/contract/attachment.ts';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { withFiles } from './attach.ts';

  interface Props {
    text: string;
    attachments: Attachment[];
    ready: boolean;
    busy: boolean;
    onsend: (text: string) => void;
    onstop: () => void;
  }
  let { text = $bindable(), attachments = $bindable(), ready, busy, onsend, onstop }: Props = $props();
  const attaching = new Action();
  const canSend = $derived(ready && !attaching.busy && text.trim() !== '');
  let isDropping = $state(false);
  let picker = $state<HTMLInputElement>();
  let textarea = $state<HTMLTextAreaElement>();

  export function focus() {
    textarea?.focus();
  }
  onMount(focus);

  function send() {
    if (canSend) onsend(text);
    attaching.error = undefined;
    focus();
  }

  function attach(event: Event, list: FileList | null | undefined) {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void attaching.run(async () => (attachments = await withFiles(attachments, files)));
    if (picker) picker.value = '';
    focus();
  }

  function ondragover(event: DragEvent) {
    isDropping = event.dataTransfer?.types.includes('Files') ?? false;
    if (isDropping) event.preventDefault();
  }

  function ondrop(event: DragEvent) {
    isDropping = false;
    attach(event, event.dataTransfer?.files);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Escape' && busy && !event.isComposing) return onstop();
    // In an input method, Enter picks a candidate.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  }
</script>

<svelte:window {ondragover} {ondrop} ondragleave={() => (isDropping = false)} />

{#if attaching.error}<Notice tone="danger">Not attached: {attaching.error}.</Notice>{/if}
{#if attachments.length > 0}
  <div class="row files">
    {#each attachments as file, index (index)}
      <Button
        size="small"
        icon={X}
        label="Remove {file.name}"
        onclick={() => (attachments = attachments.toSpliced(index, 1))}
      >
        {#if file.mediaType.startsWith('image/')}<img
            src="data:{file.mediaType};base64,{file.base64}"
            alt=""
          />{/if}
        <span class="name truncate">{file.name}</span>
      </Button>
    {/each}
  </div>
{/if}
<div class={['composer', { isDropping }]}>
  <textarea
    bind:this={textarea}
    bind:value={text}
    rows="1"
    aria-label="Message"
    placeholder={isDropping
      ? 'Drop images or PDFs to attach them'
      : `Message ${agent.status?.identity.name ?? 'your agent'}`}
    onpaste={(event) =>
      event.clipboardData?.getData('text/plain') || attach(event, event.clipboardData?.files)}
    {onkeydown}></textarea>
  <input
    bind:this={picker}
    type="file"
    accept={ATTACHABLE_TYPES.join()}
    multiple
    hidden
    onchange={(event) => attach(event, picker?.files)}
  />
  <Button kind="quiet" icon={Paperclip} label="Attach an image or PDF" onclick={() => picker?.click()} />
  {#if busy}<Button icon={Square} label="Stop reply" onclick={onstop} />{/if}
  {#if !busy || text.trim()}
    <Button kind="primary" icon={ArrowUp} label="Send" disabled={!canSend} onclick={send} />
  {/if}
</div>

<style>
  .files {
    flex-wrap: wrap;
  }
  img {
    width: 18px;
    height: 18px;
    border-radius: 3px;
    object-fit: cover;
  }
  .name {
    max-width: 220px;
  }
  .composer {
    display: flex;
    align-items: flex-end;
    gap: 8px;
    padding: 8px 8px 8px 14px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow-low);
  }
  .composer:has(textarea:focus) {
    border-color: color-mix(in srgb, var(--accent-text) 60%, transparent);
    outline: 3px solid var(--accent-soft);
  }
  .isDropping {
    border-style: dashed;
    background: var(--accent-soft);
  }
  textarea {
    flex: 1;
    min-width: 0;
    max-height: 35vh;
    padding: 4px 0;
    border: 0;
    outline: none;
    background: none;
    color: inherit;
    font: var(--text-reading) / 22px var(--font);
    field-sizing: content;
    resize: none;
  }
</style>
