<!-- The settings file as text. It works while that file is broken, and is never given a key. -->
<script lang="ts" module>
  /** Unsaved text outlives the dialog, which one press of Escape closes. */
  let draft: { text: string; hash: string } | undefined;
</script>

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
  import { Action } from '../lib/action.svelte.ts';
  import { call, failedWith } from '../lib/api.ts';

  const { line, onclose }: { line?: number; onclose: () => void } = $props();
  const action = new Action();
  let file = $state.raw<Output<'config.text.get'>>();
  let text = $state('');
  let hasMovedOn = $state(false);
  let place = $state.raw<Place>();

  const buffer = {
    path: 'apus.json',
    isConfig: true,
    get text() {
      return text;
    },
    edit(typed: string) {
      text = typed;
      draft = file && { text, hash: file.hash };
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

  function show(current: Output<'config.text.get'>) {
    file = current;
    text = draft?.hash === current.hash ? draft.text : current.content;
    hasMovedOn = false;
    place = { line: line ?? current.problems[0]?.line };
  }

  const load = () => action.run(async () => show(await call('config.text.get', {})));
  onMount(() => void load());

  async function save(baseHash: string) {
    const saved = await call('config.text.set', { content: text, baseHash }).catch((error: unknown) => {
      hasMovedOn = failedWith(error, 'conflict');
      throw error;
    });
    draft = undefined;
    if (saved.problems.length > 0) show(saved);
    else onclose();
  }

  function cancel() {
    draft = undefined;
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
      <div class="editor card">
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
    {#if action.error}
      <Notice tone="danger">{action.error}</Notice>
    {/if}
    <footer class="row">
      {#if hasMovedOn}<Button onclick={load}>Drop my edits and load the new file</Button>{/if}
      <Button onclick={cancel}>Cancel</Button>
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
    height: min(380px, 48vh);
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
