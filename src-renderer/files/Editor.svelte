<script lang="ts">
  import { editor, KeyCode, Range } from 'monaco-editor/editor';
  import { onMount, untrack } from 'svelte';
  import { on } from 'svelte/events';
  import { MediaQuery } from 'svelte/reactivity';
  import { agent } from '../state/agent.svelte.ts';
  import { decorationOf, documentOf } from './documents.ts';
  import type { Editable, Marks, Place } from './editable.ts';
  import { applyEditorTheme } from './editor-theme.ts';
  import { createEditor, languageOf } from './monaco.ts';

  interface Props {
    buffer: Editable;
    marks?: Marks;
    place?: Place;
    onplaced?: () => void;
    oncursor?: (offset: number) => void;
  }
  const { buffer: given, marks, place, onplaced, oncursor }: Props = $props();
  const buffer = untrack(() => given);
  const document = untrack(() => documentOf(buffer));
  const { model } = document;
  const dark = new MediaQuery('prefers-color-scheme: dark');
  let container: HTMLElement;
  let view = $state.raw<editor.IStandaloneCodeEditor>();
  const decorations = $derived(view?.createDecorationsCollection());

  const accent = $derived(agent.status?.identity.theme);
  $effect(() => {
    // The theme copies the accent, so it is made again when that changes.
    void accent;
    applyEditorTheme(dark.current);
  });
  $effect(() => editor.setModelLanguage(model, languageOf(buffer)));

  onMount(() => {
    const created = createEditor(container, model);
    created.onDidChangeCursorPosition(({ position }) => oncursor?.(model.getOffsetAt(position)));
    // A notice or a problem that takes room from the editor must not hide the line that is being typed.
    let { height } = created.getLayoutInfo();
    created.onDidLayoutChange((layout) => {
      const cursor = created.getPosition();
      if (cursor && layout.height < height && created.hasTextFocus()) created.revealPosition(cursor);
      height = layout.height;
    });
    created.restoreViewState(document.viewState ?? null);
    // Tab indents here, so Escape is the keyboard's way out, once it has nothing else to close.
    const leave = created.addAction({
      id: 'leave',
      label: 'Leave the editor',
      keybindings: buffer.isConfig ? [] : [KeyCode.Escape],
      precondition:
        '!editorHasSelection && !editorHasMultipleSelections && !findWidgetVisible && !editorHoverVisible',
      run: () => container.focus(),
    });
    view = created;
    return () => {
      document.viewState = created.saveViewState();
      leave.dispose();
      created.dispose();
      if (!buffer.closed) model.dispose();
    };
  });

  $effect(() => view?.updateOptions({ ariaLabel: `Text of ${buffer.path}` }));
  $effect(() => void (view && document.catchUp()));

  // Until the report on newer text comes, the old marks move along with the typing.
  $effect(() => {
    if (!marks) decorations?.clear();
    else if (marks.text === untrack(() => buffer.text))
      decorations?.set(marks.marks.map((mark) => decorationOf(model, mark)));
  });

  $effect(() => {
    if (!view || !place) return;
    const { line, column = 1, length = 0 } = place;
    untrack(() => {
      if (line !== undefined) {
        view?.setSelection(new Range(line, column, line, column + length));
        view?.revealPositionInCenterIfOutsideViewport(
          { lineNumber: line, column },
          editor.ScrollType.Immediate,
        );
      }
      view?.focus();
      onplaced?.();
    });
  });

  /** Monaco would take Ctrl+K for the start of a chord, so it goes round to the app's command palette. */
  function passOnPaletteKey(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || event.key !== 'k') return;
    event.stopPropagation();
    event.preventDefault();
    window.dispatchEvent(new KeyboardEvent('keydown', event));
  }
</script>

<div
  bind:this={container}
  role="region"
  aria-label="Editor"
  tabindex="-1"
  {@attach (element) => on(element, 'keydown', passOnPaletteKey, { capture: true })}
></div>

<style>
  div {
    flex: 1;
    min-height: 0;
    overflow: hidden;
    outline: none;
  }
  div :global {
    .monaco-editor {
      outline: none;
    }
    .monaco-editor :is(.mark-cut, .mark-unsent) {
      color: light-dark(#6f6f7a, #8b8b96);
      font-weight: 400;
    }
    .mark-danger,
    .mark-warning {
      text-decoration: underline wavy var(--danger) 1px;
      text-decoration-skip-ink: none;
      text-underline-offset: 3px;
    }
    .mark-warning {
      text-decoration-color: var(--warning);
    }
    :is(.edge-cut, .edge-warning, .edge-danger) {
      margin-left: 6px;
      border-left: 2px solid var(--warning);
    }
    .edge-cut {
      border-left-style: dotted;
    }
    .edge-danger {
      border-color: var(--danger);
    }
    :is(.monaco-hover, .suggest-widget) {
      font-family: var(--font);
    }
  }
</style>
