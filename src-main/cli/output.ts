import { styleText } from 'node:util';

/** Text from a model or a file must not be able to send the terminal commands. */
export const harmless = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '');

export const say = (text: string) => void process.stdout.write(`${harmless(text)}\n`);

/** For remarks beside a command's result, which a pipe should not get. */
export function remark(text: string): void {
  process.stderr.write(`${styleText('dim', harmless(text), { stream: process.stderr })}\n`);
}

export function report<Result>(
  { json }: { json?: boolean },
  result: Result,
  describe: (result: Result) => string,
): void {
  if (json) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  else say(describe(result));
}

/** Lines up columns. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function shortTime(iso: string): string {
  const at = new Date(iso);
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ');
}
