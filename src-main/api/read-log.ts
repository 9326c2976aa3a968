// The end of the gateway's log. Anything can print to it, so keys are masked here, on the way out.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { learnConfiguredKeys } from '../agent/known-keys.ts';
import { ApusError } from '../contract/error.ts';
import type { Output } from '../contract/procedures.ts';
import { statIfPresent } from '../platform/files.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Host } from './host.ts';

const MAX_BYTES = 256 * 1024;

async function endOf(file: string, maxBytes: number): Promise<{ text: string; isCut: boolean }> {
  const size = Number(statIfPresent(file)?.size ?? 0);
  const start = Math.max(0, size - maxBytes);
  const text = start < size ? String(await buffer(createReadStream(file, { start, end: size - 1 }))) : '';
  // Half a line may start with half a key, which would not be recognised.
  return { text: start > 0 ? text.replace(/^[^\n]*\n?/, '') : text, isCut: start > 0 };
}

export async function readLog(host: Host, limit: number): Promise<Output<'logs.read'>> {
  try {
    await learnConfiguredKeys(host.workspace(undefined), host.secrets);
  } catch (error) {
    // The log matters most when the config is broken. Keys are then known by their shape.
    if (!(error instanceof ApusError)) throw error;
  }
  const path = host.paths.gatewayLog;
  const newer = await endOf(path, MAX_BYTES);
  // A start sets a full log aside, and with it the reason for the crash before.
  const older = await endOf(`${path}.old`, newer.isCut ? 0 : MAX_BYTES - Buffer.byteLength(newer.text));
  const lines = maskKeys(stripVTControlCharacters(`${older.text}\n${newer.text}`))
    .split(/\r?\n/)
    .filter((line) => line.trim());
  return { path, lines: lines.slice(-limit), hasEarlier: lines.length > limit || newer.isCut || older.isCut };
}
