import { expect } from 'vitest';

const JARGON = /\bE[A-Z]{4,}\b|SQLITE_|\bat .*:\d+:\d+|\bundefined\b|\[object |TypeError|Git said/;

/** A sentence that names the cause, and none of the program's insides. */
export function expectPlain(message, cause, doing = '') {
  const faults = [!cause.test(message) && `no ${cause}`, JARGON.exec(message)?.[0]].filter(Boolean);
  expect.soft(faults, `${doing}: ${message.slice(0, 600)}`).toEqual([]);
}

/** What the owner is told of a call: a refusal, or a turn's or run's own failure. Undefined if it worked. */
export const troubleWith = (call) =>
  call.then(
    ({ error, note, status, parts }) =>
      status === 'failed' ? (error ?? note) : parts?.find((part) => part.status === 'failed')?.output,
    ({ message }) => message,
  );
