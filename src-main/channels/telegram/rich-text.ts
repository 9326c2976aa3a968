// A rich message has no `text`, but a tree of blocks. This gives its words.
import type { RichBlock, RichBlockCaption, RichText } from 'grammy/types';

function inline(text: RichText | undefined = ''): string {
  if (typeof text === 'string') return text;
  if (Array.isArray(text)) return text.map(inline).join('');
  if (text.type === 'url') return `${inline(text.text)} (${text.url})`;
  if (text.type === 'custom_emoji') return text.alternative_text;
  if (text.type === 'mathematical_expression') return text.expression;
  return 'text' in text ? inline(text.text) : '';
}

const captioned = (words: string, caption?: RichBlockCaption) => `${words}\n${inline(caption?.text)}`.trim();

function blockText(block: RichBlock): string {
  switch (block.type) {
    case 'list':
      return block.items
        .map(({ label, blocks, is_checked }) => `${label} ${is_checked ? '☑ ' : ''}${richText(blocks)}`)
        .join('\n');
    case 'table':
      return block.cells.map((row) => row.map(({ text }) => inline(text)).join(' | ')).join('\n');
    case 'details':
      return `${inline(block.summary)}\n${richText(block.blocks)}`;
    case 'mathematical_expression':
      return block.expression;
    case 'divider':
    case 'anchor':
    case 'buttons':
      return '';
    default:
      if ('text' in block) return inline(block.text);
      return captioned(
        'blocks' in block ? richText(block.blocks) : `[Left out: ${block.type.replace('_', ' ')}]`,
        'caption' in block ? block.caption : undefined,
      );
  }
}

export const richText = (blocks: RichBlock[]): string => blocks.map(blockText).filter(Boolean).join('\n\n');
