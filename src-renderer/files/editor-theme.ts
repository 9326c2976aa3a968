import { editor } from 'monaco-editor/editor';

/** Monaco takes only hex colours, so a design token is painted and read back. */
function hexOf(token: string, paint: OffscreenCanvasRenderingContext2D): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(${token})`;
  paint.fillStyle = getComputedStyle(probe).color;
  probe.remove();
  paint.fillRect(0, 0, 1, 1);
  const channels = [...paint.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

export function applyEditorTheme(dark: boolean): void {
  const paint = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!paint) return;
  const text = hexOf('--text', paint);
  const muted = hexOf('--muted', paint);
  const accent = hexOf('--accent-text', paint);
  editor.defineTheme('apus', {
    base: dark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: text },
      { token: 'keyword', foreground: accent, fontStyle: 'bold' },
      { token: 'string', foreground: accent },
      { token: 'variable', foreground: accent },
      { token: 'number', foreground: accent },
      { token: 'comment', foreground: muted },
      { token: 'strong', fontStyle: 'bold' },
      { token: 'emphasis', fontStyle: 'italic' },
    ],
    colors: {
      'editor.background': hexOf('--surface', paint),
      'editor.foreground': text,
      'editor.lineHighlightBackground': `${text}08`,
      'editor.lineHighlightBorder': `${text}00`,
      'editor.selectionBackground': `${accent}38`,
      'editor.rangeHighlightBackground': `${text}08`,
      'editor.findMatchBackground': `${accent}50`,
      'editor.findMatchHighlightBackground': `${accent}24`,
      'editorCursor.foreground': accent,
      'editorLineNumber.foreground': muted,
      'editorLineNumber.activeForeground': text,
      'editorWidget.background': hexOf('--raised', paint),
      'editorWidget.border': hexOf('--line-strong', paint),
      'editorWidget.foreground': text,
      'editorSuggestWidget.selectedBackground': `${accent}24`,
      'editorSuggestWidget.selectedForeground': text,
      'editorSuggestWidget.highlightForeground': accent,
      'editorSuggestWidget.focusHighlightForeground': text,
      'editor.hoverHighlightBackground': `${text}00`,
      focusBorder: accent,
    },
  });
  editor.setTheme('apus');
}
