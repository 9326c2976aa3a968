// Markdown as plain text and entities. Telegram is given no markup to parse, so none can be malformed or smuggled in.
import type { MessageEntity } from 'grammy/types';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { Steps } from '../../contract/steps.ts';
import { inSlices } from '../../workspace/slices.ts';

export interface Formatted {
  text: string;
  entities: MessageEntity[];
}

type Style =
  | { type: 'bold' | 'italic' | 'strikethrough' | 'code' | 'blockquote' }
  | { type: 'pre'; language?: string }
  | { type: 'text_link'; url: string };

/** `styles` are outermost first. Runs that share a style object share one entity. */
interface Run {
  text: string;
  styles: Style[];
}

// Past this, the parser's worst case would hold everything else up.
const MAX_MARKS = 4000;

const plainText = (tokens: Token[]) =>
  runsOf(tokens, [])
    .map(({ text }) => text)
    .join('');

function tableText({ header, rows }: Tokens.Table): string {
  const cells = [header, ...rows].map((row) => row.map(({ tokens }) => plainText(tokens)));
  const widths = header.map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const line = (row: string[]) =>
    row.map((cell, at) => cell.padEnd(Math.min(widths[at] ?? 0, 40))).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}

function listRuns({ items, ordered, start }: Tokens.List, styles: Style[], depth: number): Run[] {
  return items.flatMap(({ tokens }, at) => [
    {
      text: `${at > 0 || depth > 0 ? '\n' : ''}${'    '.repeat(depth)}${ordered ? `${Number(start) + at}.` : '•'} `,
      styles,
    },
    ...tokens
      .filter(({ type }) => type !== 'space')
      .flatMap((token, index, all) => {
        if (token.type === 'list') return listRuns(token as Tokens.List, styles, depth + 1);
        const gap = index > 0 && all[index - 1]?.type !== 'checkbox' ? [{ text: '\n', styles }] : [];
        return [...gap, ...runsOf([token], styles)];
      }),
  ]);
}

function blockRuns(tokens: Token[], styles: Style[]): Run[] {
  return tokens
    .filter(({ type }) => type !== 'space' && type !== 'def')
    .flatMap((token, at) => [...(at > 0 ? [{ text: '\n\n', styles }] : []), ...runsOf([token], styles)]);
}

function linkRuns({ href, tokens, text }: Tokens.Link | Tokens.Image, styles: Style[]): Run[] {
  // Telegram finds a bare address by itself.
  if (!text || href === text || href.replace(/^(mailto:|http:\/\/)/, '') === text)
    return [{ text: text || href, styles }];
  const label = plainText(tokens);
  const isWeb = /^https?:\/\//i.test(href) && URL.canParse(href);
  if (!isWeb || styles.some(({ type }) => type === 'blockquote'))
    return [{ text: `${label} (${href})`, styles }];
  return [{ text: label, styles: [...styles, { type: 'text_link', url: href }] }];
}

function runsOf(tokens: Token[], styles: Style[]): Run[] {
  const within = (style: Style) =>
    styles.some(({ type }) => type === style.type) ? styles : [...styles, style];
  return (tokens as MarkedToken[]).flatMap((token): Run[] => {
    switch (token.type) {
      case 'heading':
      case 'strong':
        return runsOf(token.tokens, within({ type: 'bold' }));
      case 'em':
        return runsOf(token.tokens, within({ type: 'italic' }));
      case 'del':
        // "~5 to ~9" is no deletion.
        return token.raw.startsWith('~~')
          ? runsOf(token.tokens, within({ type: 'strikethrough' }))
          : [{ text: token.raw, styles }];
      case 'blockquote':
        return blockRuns(token.tokens, within({ type: 'blockquote' }));
      // Telegram allows code inside no other entity.
      case 'codespan':
        return [{ text: token.text, styles: [{ type: 'code' }] }];
      case 'code':
        return [
          { text: token.text, styles: [{ type: 'pre', language: /^[\w+#-]+/.exec(token.lang ?? '')?.[0] }] },
        ];
      case 'table':
        return [{ text: tableText(token), styles: [{ type: 'pre' }] }];
      case 'link':
      case 'image':
        return linkRuns(token, styles);
      case 'list':
        return listRuns(token, styles, 0);
      case 'checkbox':
        return [{ text: token.checked ? '☑ ' : '☐ ', styles }];
      case 'br':
        return [{ text: '\n', styles }];
      case 'hr':
        return [{ text: '———', styles }];
      case 'paragraph':
      case 'text':
        return token.tokens ? runsOf(token.tokens, styles) : [{ text: token.text, styles }];
      case 'escape':
        return [{ text: token.text, styles }];
      default:
        return [{ text: token.raw.replace(/\n+$/, ''), styles }];
    }
  });
}

/** What `Lexer.lex` does, but a paragraph at a time. */
function* lex(markdown: string): Steps<Token[]> {
  const lexer = new Lexer();
  const tokens = lexer.blockTokens(markdown.replace(/\r\n?/g, '\n'), lexer.tokens);
  for (const paragraph of lexer.inlineQueue) {
    yield;
    Object.assign(lexer.state, { inRawBlock: false, inLink: false });
    lexer.inlineTokens(paragraph.src, paragraph.tokens);
  }
  yield;
  return tokens;
}

async function parse(markdown: string): Promise<Run[]> {
  const asItIs = [{ text: markdown, styles: [] }];
  if ((markdown.match(/[*_[~>`\n]/g)?.length ?? 0) > MAX_MARKS) return asItIs;
  try {
    const runs = blockRuns(await inSlices(lex(markdown)), []);
    return runs.some(({ text }) => text.trim()) ? runs : asItIs;
  } catch {
    // It is nested too deeply.
    return asItIs;
  }
}

export async function format(markdown: string): Promise<Formatted> {
  const entities: MessageEntity[] = [];
  const open = new Map<Style, MessageEntity>();
  let text = '';
  for (const run of await parse(markdown.toWellFormed())) {
    for (const style of run.styles) {
      const entity = open.get(style);
      if (entity && entity.offset + entity.length === text.length) entity.length += run.text.length;
      else {
        const started = { ...style, offset: text.length, length: run.text.length };
        open.set(style, started);
        entities.push(started);
      }
    }
    text += run.text;
  }
  return { text, entities };
}
