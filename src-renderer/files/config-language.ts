// apus.json in the editor. Monaco's own JSON mode would call valid JSON5 wrong, so the answers come from Apus.
import { languages, Range, type editor } from 'monaco-editor/editor';
import { call } from '../lib/api.ts';
import { asText } from './documents.ts';

export const CONFIG_LANGUAGE = 'json5';

languages.register({ id: CONFIG_LANGUAGE });
languages.setLanguageConfiguration(CONFIG_LANGUAGE, {
  brackets: [
    ['{', '}'],
    ['[', ']'],
  ],
});
languages.setMonarchTokensProvider(CONFIG_LANGUAGE, {
  tokenizer: {
    root: [
      [/\/\/.*/, 'comment'],
      [/\/\*/, 'comment', '@comment'],
      [/(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w$]+)(?=\s*:)/, ''],
      [/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?/, 'string'],
      [/[\w$.+-]+/, 'number'],
    ],
    comment: [
      [/.*?\*\//, 'comment', '@pop'],
      [/.+/, 'comment'],
    ],
  },
});

async function helpAt(model: editor.ITextModel, position: Parameters<editor.ITextModel['getOffsetAt']>[0]) {
  const help = await call('config.text.help', {
    content: model.getValue(),
    offset: model.getOffsetAt(position),
  });
  if (model.isDisposed()) return undefined;
  return {
    ...help,
    range: Range.fromPositions(model.getPositionAt(help.start), model.getPositionAt(help.end)),
  };
}

languages.registerHoverProvider(CONFIG_LANGUAGE, {
  async provideHover(model, position) {
    const { about, range } = (await helpAt(model, position)) ?? {};
    if (!about) return undefined;
    return { range, contents: [{ value: `**${asText(about.key).value}**` }, asText(about.description)] };
  },
});

languages.registerCompletionItemProvider(CONFIG_LANGUAGE, {
  triggerCharacters: ['"', "'", ':'],
  async provideCompletionItems(model, position) {
    const help = await helpAt(model, position);
    return {
      suggestions: (help?.choices ?? []).map(({ label, snippet, filter, description }) => ({
        label,
        documentation: description,
        kind: languages.CompletionItemKind.Property,
        insertText: snippet,
        insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
        filterText: filter,
        range: help?.range as Range,
      })),
    };
  },
});
