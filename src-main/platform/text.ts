// Text inside Apus has no byte order mark and ends its lines with \n, however the file was saved.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data);

export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** With an ellipsis if it is too long, and never with half a character. */
export const clipped = (text: string, maxChars: number) =>
  text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/u, '')}…`;

export function decodeText(bytes: Uint8Array, encoding = 'utf-8'): string {
  return withPlainLineEnds(legacyHookDecode(bytes, encoding));
}

export const encodingOf = (bytes: Uint8Array) => getBOMEncoding(bytes) ?? 'utf-8';

export const isBinary = (text: string): boolean => text.includes('\0');

/**
 * A Markdown file's text, or undefined if it is not text at all. NULs get into one when a crash leaves a hole,
 * or when Windows PowerShell appends UTF-16 to it, and must not cost the agent the whole file.
 */
export function withoutNuls(text: string): string | undefined {
  if (!isBinary(text)) return text;
  const rest = withPlainLineEnds(text.replace(/\n\0\n/g, '\n').replaceAll('\0', ''));
  const strange = rest.length - rest.replace(/[^\P{Cc}\n\t]|\uFFFD/gu, '').length;
  return strange < rest.length / 10 ? rest : undefined;
}

/** The first line that holds a byte which could not be read as text. */
export function firstDamagedLine(bytes: Buffer): number | undefined {
  if (encodingOf(bytes) !== 'utf-8') {
    // A shell has appended a line of single bytes to it.
    const isMixed = bytes.length % 2 === 1 || (bytes.at(-1) === 10 && bytes.at(-2) !== 0);
    return isMixed ? decodeText(bytes).split('\n').length : undefined;
  }
  const isDamaged = (some: Buffer) => !isUtf8(some) || some.includes(0);
  return isDamaged(bytes) ? rawLines(bytes).findIndex(isDamaged) + 1 : undefined;
}

function rawLines(bytes: Buffer): Buffer[] {
  return bytes
    .toString('latin1')
    .split(/(?<=\n|\r(?!\n))/)
    .map((line) => Buffer.from(line, 'latin1'));
}

/** Encodes new text as the file it replaces was encoded. */
export function encodeLike(original: Buffer | undefined, text: string): Buffer {
  if (!original?.length) return Buffer.from(text);
  const bom = getBOMEncoding(original);
  if (!bom && !original.includes('\r') && isUtf8(original)) return Buffer.from(withPlainLineEnds(text));
  const before = legacyHookDecode(original, 'utf-8');
  const lineEnd = /\r\n|\r|\n/.exec(before)?.[0] ?? '\n';
  const plain = (bom ? '\uFEFF' : '') + withPlainLineEnds(text);
  const whole = plain.replaceAll('\n', lineEnd);
  if (bom === 'utf-16le') return Buffer.from(whole, 'utf16le');
  if (bom === 'utf-16be') return Buffer.from(whole, 'utf16le').swap16();
  if (isUtf8(original) && !/[\r\n]/.test(before.replaceAll(lineEnd, ''))) return Buffer.from(whole);

  // Stray bytes or mixed line ends: a line that was not edited keeps exactly the bytes it had.
  const kept = Map.groupBy(rawLines(original).reverse(), (line) => withPlainLineEnds(line.toString()));
  const lines = plain.split(/(?<=\n)/).map((line) => {
    const same = kept.get(line)?.pop();
    if (same) return same;
    const wasLast = kept.get(line.slice(0, -1))?.pop();
    return wasLast && line.endsWith('\n')
      ? Buffer.concat([wasLast, Buffer.from(lineEnd)])
      : Buffer.from(line.replace('\n', lineEnd));
  });
  return Buffer.concat(lines);
}
