// A buffer's Monaco model, which holds its undo stack, and the cursor and scroll that it was left with.
import { diffLines } from 'diff';
import { editor, Range } from 'monaco-editor/editor';
import type { Editable, Mark } from './editable.ts';
import { spliced } from './splices.ts';

const DIFF_TIMEOUT_MS = 100;
/** Past this, reading the whole text is quicker than applying each change. */
const MAX_SPLICES = 20;

export interface Document {
  model: editor.ITextModel;
  viewState?: editor.ICodeEditorViewState | null;
  /** Takes on the buffer's text, if something other than typing has changed it. */
  catchUp(): void;
}

const documents = new WeakMap<Editable, Document>();

export function documentOf(buffer: Editable): Document {
  const known = documents.get(buffer);
  if (known) return known;
  /** The text that model and buffer last agreed on, so that neither echoes the other. */
  let shown = buffer.text;
  let isCatchingUp = false;
  const model = editor.createModel(shown);
  // The contract's text has "\n" line ends on every system.
  model.setEOL(editor.EndOfLineSequence.LF);
  model.updateOptions({
    tabSize: 2,
    indentSize: 2,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });

  model.onDidChangeContent(({ changes }) => {
    if (isCatchingUp) return;
    const splices = changes.map(({ rangeOffset: start, rangeLength, text }) => ({
      start,
      end: start + rangeLength,
      text,
    }));
    const edited =
      splices.length <= MAX_SPLICES && shown === buffer.text ? spliced(shown, splices) : undefined;
    const isExact = edited?.length === model.getValueLength();
    shown = isExact ? edited : model.getValue();
    buffer.edit(shown, isExact ? splices : undefined);
  });

  const document: Document = {
    model,
    catchUp() {
      if (buffer.text === shown) return;
      isCatchingUp = true;
      replaceText(model, (shown = buffer.text));
      isCatchingUp = false;
    },
  };
  documents.set(buffer, document);
  buffer.closed?.signal.addEventListener('abort', () => model.dispose());
  return document;
}

function rangeBetween(model: editor.ITextModel, start: number, end: number): Range {
  return Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}

/** Replaces only the lines that differ, as one undoable edit, so the cursor and the scroll stay put. */
function replaceText(model: editor.ITextModel, text: string): void {
  const old = model.getValue();
  const parts = diffLines(old, text, { timeout: DIFF_TIMEOUT_MS });
  const edits = parts ? [] : [{ start: 0, end: old.length, text }];
  let offset = 0;
  for (const { added, removed, value } of parts ?? []) {
    const start = offset;
    if (!added) offset += value.length;
    const last = edits.at(-1);
    if (added && last?.end === start) last.text = value;
    else if (added || removed) edits.push({ start, end: offset, text: added ? value : '' });
  }
  model.pushStackElement();
  model.pushEditOperations(
    null,
    edits.map(({ start, end, text }) => ({ range: rangeBetween(model, start, end), text })),
    () => null,
  );
  model.pushStackElement();
}

/** As text, since a message can quote the file. */
export const asText = (message: string) => ({ value: message.replace(/[!-/:-@[-`{-~]/g, '\\$&') });

export function decorationOf(
  model: editor.ITextModel,
  { kind, at, message }: Mark,
): editor.IModelDeltaDecoration {
  return {
    range:
      'start' in at
        ? rangeBetween(model, at.start, at.end)
        : model.validateRange(new Range(at.from, 1, Math.min(at.to, model.getLineCount()), Infinity)),
    options: {
      inlineClassName: `mark-${kind}`,
      linesDecorationsClassName: kind === 'unsent' ? undefined : `edge-${kind}`,
      hoverMessage: message ? asText(message) : undefined,
      stickiness: editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
    },
  };
}
