// A model's text is untrusted: it may format itself, but never run or fetch anything.
import DOMPurify from 'dompurify';
import { Marked } from 'marked';

const markdown = new Marked({
  breaks: true,
  // With no tokenizer for raw HTML, it is escaped like any other text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Loading an image would tell its server that, and what, the agent wrote; a link waits for a click.
    image(token) {
      const text = `Image: ${token.text || token.href}`;
      return this.link({ ...token, type: 'link', text, tokens: [{ type: 'text', raw: text, text }] });
    },
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
});

const allowedTags =
  'a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul';

function toNodes(html: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: allowedTags.split(' '),
    ALLOWED_ATTR: ['href', 'start', 'align'],
    RETURN_DOM_FRAGMENT: true,
  });
  if (!fragment) return new DocumentFragment();
  for (const link of fragment.querySelectorAll('a')) {
    if (/^https?:\/\//i.test(link.getAttribute('href') ?? '')) {
      Object.assign(link, { target: '_blank', rel: 'noreferrer', title: link.href });
    } else {
      link.replaceWith(...link.childNodes);
    }
  }
  // They scroll sideways, which takes the keyboard's focus.
  for (const wide of fragment.querySelectorAll<HTMLElement>('pre code, table')) wide.tabIndex = 0;
  // A browser gives no clipboard to a plain http address.
  if (isSecureContext) for (const block of fragment.querySelectorAll('pre')) block.prepend(copyButton(block));
  return fragment;
}

/** Its label is drawn by CSS, so that it is no part of the block's text. */
function copyButton(block: HTMLElement): HTMLElement {
  const button = Object.assign(document.createElement('button'), { type: 'button', ariaLabel: 'Copy' });
  button.onclick = async () => {
    await navigator.clipboard.writeText(block.textContent.replace(/\n$/, ''));
    button.ariaLabel = 'Copied';
  };
  button.onblur = () => (button.ariaLabel = 'Copy');
  return button;
}

/** Gives the function that shows a text. Blocks that are as before keep their nodes, and so any selection. */
export function markdownIn(element: HTMLElement): (text: string) => void {
  let shown: string[] = [];
  let known = new Map<string, string>();
  return (text) => {
    const lexer = new markdown.Lexer(markdown.defaults);
    const sources = lexer.blockTokens(text.replace(/\r\n?/g, '\n')).map(({ raw }) => raw);
    // A link that is defined elsewhere in the text ties the blocks together, so none can be read alone.
    const isTied = Object.keys(lexer.tokens.links).length > 0;
    const htmlOf = (source: string) => known.get(source) ?? markdown.parse(source, { async: false });
    known = new Map(isTied ? [] : sources.map((source) => [source, htmlOf(source)]));
    // Each of these is one element.
    const blocks = (
      isTied ? markdown.lexer(text).map((token) => markdown.parser([token])) : sources.map(htmlOf)
    )
      .map((html) => html.trim())
      .filter(Boolean);
    let kept = 0;
    if (element.childNodes.length === shown.length)
      while (kept < shown.length && blocks[kept] === shown[kept]) kept++;
    while (element.childNodes.length > kept) element.lastChild?.remove();
    element.append(toNodes(blocks.slice(kept).join('')));
    shown = blocks;
  };
}

/** The first text takes 40 ms, to compile the parser's patterns. This spends them before there is a text to wait for. */
export const prepareMarkdown = (): void => markdownIn(document.createElement('div'))('A first text.');
