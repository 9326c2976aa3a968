// IDENTITY.md is a list of `- Label: value` lines. The label may be bold, in any letter case.
import type { Identity } from './agents.ts';
import { withoutHints } from './hints.ts';

export const identityFields = ['name', 'role', 'vibe', 'emoji', 'avatar', 'theme'] as const;
export type IdentityField = (typeof identityFields)[number];

const fieldLine = /^(\s*(?:[-*+]\s+)?[*_]{0,2}([a-z]+)[*_]{0,2}\s?[:：][*_]{0,2})(.*)$/i;

function readLine(line: string) {
  const [, lead = '', label = '', rest = ''] = fieldLine.exec(withoutHints(line)) ?? [];
  const written = rest.trim();
  return {
    field: identityFields.find((each) => each === label.toLowerCase()),
    lead,
    // `_(pick one)_` is a blank to fill in.
    value: /^[*_]+\(.*\)[*_]+$/.test(written) ? '' : written,
  };
}

export function parseIdentity(text: string): Identity {
  const identity: Identity = {};
  for (const { field, value } of text.split('\n').map(readLine))
    if (field && value) identity[field] ??= value;
  return identity;
}

/** Sets one field. Its line keeps its bullet, label and hint, and every other line stays as it is. */
export function withField(text: string, label: string, value: string): string {
  const lines = text.split('\n');
  const read = lines.map((line, at) => ({ ...readLine(line), line, at }));
  const own = read.filter(({ field }) => field === label.toLowerCase());
  const filled = own.filter((each) => each.value);
  if ((filled[0]?.value ?? '') === value) return text;

  // Emptying only the first of two would bring the second into force.
  const changed = value ? [filled[0] ?? own[0]].filter((each) => each !== undefined) : filled;
  for (const { line, lead, value: old, at } of changed) {
    const start = old && line.startsWith(lead) ? line.indexOf(old, lead.length) : -1;
    // Right after the colon, a star would be read as the end of a bold label.
    const gap = start === lead.length && /^[*_]/.test(value) ? ' ' : '';
    lines[at] =
      start < 0
        ? `${lead} ${value}`.trimEnd()
        : `${line.slice(0, start)}${gap}${value}${line.slice(start + old.length)}`.trimEnd();
  }
  if (changed.length > 0) return lines.join('\n');

  const added = `- ${label.replace(/^./, (first) => first.toUpperCase())}: ${value}`;
  const last = read.findLast(({ field }) => field);
  if (!last) return `${text}${text && !text.endsWith('\n') ? '\n' : ''}${added}\n`;
  let after = last.at + 1;
  // An indented line belongs to the field above it.
  while (/^\s+\S/.test(lines[after] ?? '')) after++;
  return lines.toSpliced(after, 0, added).join('\n');
}
