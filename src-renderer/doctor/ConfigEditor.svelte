<!-- The settings file as text. It works while that file is broken, and is never given a key. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { pauseFor, type Mark, type Place } from '../files/editable.ts';
  import { Latest } from '../files/latest.svelte.ts';
  import LazyEditor from '../files/LazyEditor.svelte';
  import { combine } from '../files/merge.ts';
  import { Action } from '../lib/action.svelte.ts';
  import { call, failedWith, messageOf } from '../lib/api.ts';

  const { line, onclose }: { line?: number; onclose: () => void } = $props();
  const action = new Action();
  let file = $state.raw<Output<'config.text.get'>>();
  let text = $state('');
  let hasMovedOn = $state(false);
  /** What has become of unsaved text from before. */
  let news = $state<string>();
  let keepError = $state<string>();
  let place = $state.raw<Place>();

  const buffer = {
    path: 'apus.json',
    isConfig: true,
    get text() {
      return text;
    },
    edit(typed: string) {
      text = typed;
      keep(typed);
    },
  };

  const check = new Latest(
    () => text,
    (content) => call('config.text.check', { content }),
    pauseFor,
  );
  const remarks = $derived(check.answer?.value.remarks ?? []);
  const marks = $derived({
    text: check.answer?.input ?? '',
    marks: remarks.map(({ severity, message, line, span }): Mark => ({
      kind: severity === 'error' ? 'danger' : 'warning',
      at: span ?? { from: line, to: line },
      message,
    })),
  });

  function keep(content: string) {
    if (!file) return;
    call('config.text.keep', { content, base: file.content }).then(
      () => (keepError = undefined),
      (error: unknown) => (keepError = messageOf(error)),
    );
  }

  function show(current: Output<'config.text.get'>, unsaved = current.unsaved) {
    const merged = unsaved && combine(unsaved.content, unsaved.base, current.content);
    file = current;
    text = merged?.text ?? current.content;
    news =
      unsaved &&
      [
        'Your unsaved changes are here.',
        unsaved.lacksKey && 'What looked like a key was not kept.',
        merged?.clashed && 'The file has changed in the same lines, so both versions are shown.',
      ]
        .filter(Boolean)
        .join(' ');
    hasMovedOn = false;
    place = { line: line ?? current.problems[0]?.line };
  }

  const load = () => action.run(async () => show(await call('config.text.get', {})));
  onMount(() => void load());

  async function catchUp(base: string) {
    show(await call('config.text.get', {}), { content: text, base, lacksKey: false });
    keep(text);
  }

  async function save(baseHash: string) {
    const saved = await call('config.text.set', { content: text, baseHash }).catch((error: unknown) => {
      hasMovedOn = failedWith(error, 'conflict');
      throw error;
    });
    if (saved.problems.length > 0) show(saved);
    else onclose();
  }

  function cancel() {
    if (file) keep(file.content);
    onclose();
  }
</script>

<Dialog title="The settings file" wide {onclose}>
  <div class="stack">
    {#if file}
      <p class="small muted">
        <code>{file.path}</code> Keys are hidden here, and are kept as they are when you save. Point at a setting
        to see what it does; Ctrl+Space lists what can go at the cursor.
      </p>
      {#if news}<Notice>{news}</Notice>{/if}
      <div class="editor card" style:--notices={[news, action.error ?? keepError].filter(Boolean).length}>
        <LazyEditor {buffer} {marks} {place} onplaced={() => (place = undefined)} />
      </div>
      <!-- It is always there, so that the dialog does not jump as a mistake comes and goes. -->
      <p class={['verdict small', remarks[0]?.severity ?? 'muted']} role="status">
        {#if remarks[0]}
          Line {remarks[0].line}: {remarks[0].message}
          {#if remarks.length > 1}({remarks.length - 1} more underlined){/if}
        {:else if check.answer}
          No mistakes found.
        {/if}
      </p>
    {:else if !action.error}
      <Loading />
    {/if}
    {#if action.error ?? keepError}
      <Notice tone="danger">{action.error ?? keepError}</Notice>
    {/if}
    <footer class="row">
      {#if hasMovedOn}<Button onclick={() => action.run(() => catchUp(file?.content ?? ''))}>
          Add my changes to the new file
        </Button>{/if}
      <Button onclick={cancel}>{file && text !== file.content ? 'Discard changes' : 'Cancel'}</Button>
      <Button
        kind="primary"
        busy={action.busy}
        disabled={!file || text === file.content}
        onclick={() => action.run(() => save(file?.hash ?? ''))}
      >
        Save
      </Button>
    </footer>
  </div>
</Dialog>

<style>
  .editor {
    display: flex;
    flex-direction: column;
    height: min(380px, 100vh - 312px - var(--notices) * 56px);
    overflow: hidden;
  }
  p {
    overflow-wrap: anywhere;
  }
  .verdict {
    min-height: 3em;
  }
  .error {
    color: var(--danger);
  }
  .warning {
    color: var(--warning);
  }
  code {
    display: block;
  }
  footer {
    justify-content: flex-end;
    gap: 8px;
  }
</style>
