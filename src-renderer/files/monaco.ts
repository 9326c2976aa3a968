// Monaco with only what a writer needs: Markdown, find, the clipboard, word and line commands, and the
// hover and completion of the settings file.
import { editor } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
// The feature called "suggest" leaves out the list itself.
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/markdown/register';
import { CONFIG_LANGUAGE } from './config-language.ts';
import type { Editable } from './editable.ts';
import { isMarkdown } from './tree.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

export const languageOf = (buffer: Editable) =>
  buffer.isConfig ? CONFIG_LANGUAGE : isMarkdown(buffer.path) ? 'markdown' : 'plaintext';

export function createEditor(container: HTMLElement, model: editor.ITextModel): editor.IStandaloneCodeEditor {
  const isConfig = model.getLanguageId() === CONFIG_LANGUAGE;
  return editor.create(container, {
    model,
    quickSuggestions: isConfig && { other: 'on', strings: 'on' },
    wordBasedSuggestions: 'off',
    suggest: { showIcons: false, showWords: false },
    fixedOverflowWidgets: true,
    automaticLayout: true,
    wordWrap: 'on',
    fontFamily: getComputedStyle(container).getPropertyValue('--font-mono'),
    fontSize: 13,
    lineHeight: 22,
    padding: { top: 14, bottom: 14 },
    lineNumbersMinChars: 4,
    lineDecorationsWidth: 16,
    minimap: { enabled: false },
    guides: { indentation: false },
    bracketPairColorization: { enabled: false },
    autoClosingBrackets: 'never',
    autoClosingQuotes: 'never',
    folding: false,
    renderFinalNewline: 'on',
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    renderLineHighlightOnlyWhenFocus: true,
    scrollBeyondLastLine: false,
    scrollbar: { useShadows: false, verticalScrollbarSize: 10 },
  });
}
