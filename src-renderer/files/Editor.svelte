<script lang="ts">
  import type { editor } from 'monaco-editor/editor';
  import { onMount } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { agent } from '../state/agent.svelte.ts';
  import { applyEditorTheme } from './editor-theme.ts';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import { createEditor, replaceText } from './monaco.ts';

  const { buffer, line }: { buffer: Pick<FileBuffer, 'path' | 'text' | 'edit'>; line: number | undefined } =
    $props();
  const dark = new MediaQuery('prefers-color-scheme: dark');
  let container: HTMLElement;
  let view = $state.raw<editor.IStandaloneCodeEditor>();
  /** The text that editor and buffer last agreed on, so that neither echoes the other. */
  let shown = '';

  const accent = $derived(agent.status?.identity.theme);
  $effect(() => {
    // The theme copies the accent, so it is made again when that changes.
    void accent;
    applyEditorTheme(dark.current);
  });

  onMount(() => {
    shown = buffer.text;
    const created = createEditor(container, buffer.path, shown);
    const listener = created.onDidChangeModelContent(() => {
      const text = created.getValue();
      if (text === shown) return;
      shown = text;
      buffer.edit(text);
    });
    // Tab indents here, so Escape is the keyboard's way out.
    const escape = created.onKeyDown(({ browserEvent }) => {
      if (browserEvent.key === 'Escape' && created.getSelection()?.isEmpty()) container.focus();
    });
    view = created;
    return () => {
      listener.dispose();
      escape.dispose();
      created.dispose();
    };
  });

  $effect(() => {
    const model = view?.getModel();
    if (!model || buffer.text === shown) return;
    shown = buffer.text;
    replaceText(model, shown);
  });

  $effect(() => {
    if (!view || line === undefined) return;
    view.setPosition({ lineNumber: line, column: 1 });
    view.revealLineInCenter(line);
    view.focus();
  });
</script>

<div bind:this={container} role="region" aria-label="Editor" tabindex="-1"></div>

<style>
  div {
    flex: 1;
    min-height: 0;
    overflow: hidden;
    outline: none;
  }
  div :global(.monaco-editor) {
    outline: none;
  }
</style>
