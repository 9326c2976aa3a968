// What the model is told of a command.
import { stripVTControlCharacters } from 'node:util';
import { maskKeys } from '../../platform/masking.ts';
import { decodeText } from '../../platform/text.ts';
import { MAX_OUTPUT_BYTES, type Outcome } from '../sandbox/process.ts';

const MAX_OUTPUT_CHARS = 20_000;
const MAX_FILES_NAMED = 20;

/** A value as programs commonly print it. */
const spellingsOf = (value: string) => [
  value,
  ...value.split(/\r?\n/).filter((line) => line.length >= 8),
  encodeURIComponent(value.toWellFormed()),
  JSON.stringify(value).slice(1, -1),
  // Whole groups only, since what follows the value changes the last.
  ...(value.length >= 9
    ? [
        Buffer.from(value)
          .toString('base64')
          .slice(0, Math.floor(value.length / 3) * 4),
      ]
    : []),
];

export function masked(text: string, secrets: Record<string, string>): string {
  return Object.entries(secrets)
    .flatMap(([name, value]) => spellingsOf(value).map((spelling) => ({ name, spelling })))
    .sort((one, other) => other.spelling.length - one.spelling.length)
    .reduce((rest, { name, spelling }) => rest.replaceAll(spelling, `[${name}]`), text);
}

/** Masked before it is cut, so that no cut leaves half of a key. */
export function shownOutput({ output }: Outcome, secrets: Record<string, string>): string {
  const plain = stripVTControlCharacters(decodeText(output)).replaceAll('\0', '');
  const text = maskKeys(masked(plain, secrets)).trimEnd();
  if (text.length <= MAX_OUTPUT_CHARS) return text;
  const half = MAX_OUTPUT_CHARS / 2;
  const gap = '[The middle of the output is left out. Send it to a file to see all of it.]';
  return `${text.slice(0, half)}\n${gap}\n${text.slice(-half)}`.toWellFormed();
}

export function whyFailed({ exit, cutOff }: Outcome, timeoutSeconds: number): string | undefined {
  if (cutOff === 'time') return `Timed out after ${timeoutSeconds} seconds, and was ended.`;
  if (cutOff === 'output') return `Ended, because it printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB.`;
  if (cutOff === 'stopped') return 'Stopped by your owner.';
  if (exit !== 0) return typeof exit === 'number' ? `Exit code ${exit}.` : `Ended by ${exit}.`;
  return undefined;
}

/** Tells the model that a failure is the sandbox's doing, and what it can do about it. */
export function sandboxAdvice(output: string, refusedHosts: string[]): string | undefined {
  if (refusedHosts.length > 0) return `Not allowed: ${refusedHosts.join(', ')}. To ask, add to hosts.`;
  if (/resolve host|name resolution|unreachable|EAI_AGAIN|ENOTFOUND|Failed to connect/i.test(output))
    return 'The sandbox has no network. To ask for HTTP or HTTPS, give hosts.';
  const refusal =
    process.platform === 'darwin' ? /Operation not permitted/ : /Read-only file system|resource busy/;
  if (refusal.test(output))
    return 'The sandbox guards that place. To change an instruction file, use edit or write.';
  return undefined;
}

export function namedFiles(paths: string[]): string {
  const more = paths.length - MAX_FILES_NAMED;
  return paths.slice(0, MAX_FILES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
