// The window's only door to the rest of Apus.
import type { Bridge } from '../../src-main/contract/bridge.ts';
import { ApusError, type ErrorCode } from '../../src-main/contract/error.ts';
import type { ApusEvent } from '../../src-main/contract/events.ts';
import type { Call, Output } from '../../src-main/contract/procedures.ts';
import { withoutCommands } from '../../src-main/contract/without-commands.ts';
import { connectBrowser } from './browser-bridge.ts';

declare global {
  interface Window {
    apus: Bridge;
  }
}

/** False in a browser, which has no tray, native dialogs or login item. */
export const inApp = location.protocol === 'apus:';

const bridge = inApp ? window.apus : await connectBrowser();

const QUIET_MS = 60;
const quiet: PromiseWithResolvers<void> = Promise.withResolvers();
let unanswered = 0;

/** The first screen has all that it asked for. What is only beside it waits for this. */
export const afterFirstScreen = quiet.promise;

export const call: Call = async (name, input) => {
  unanswered++;
  const outcome = await bridge.call(name, input).finally(() => {
    if (--unanswered === 0) setTimeout(() => unanswered === 0 && quiet.resolve(), QUIET_MS);
  });
  if (!outcome.ok) throw ApusError.from(outcome.failure);
  return outcome.value as Output<typeof name>;
};

/** Returns the function that stops listening. */
export function onEvent(listener: (event: ApusEvent) => void): () => void {
  return bridge.onEvent(listener);
}

export function failedWith(error: unknown, code: ErrorCode): error is ApusError {
  return error instanceof ApusError && error.code === code;
}

/** One of Apus's own messages, for display. A browser was opened from a terminal, so there a command helps. */
export const worded = (message = '') => (inApp ? withoutCommands(message) : message);

export function messageOf(error: unknown): string {
  return worded(error instanceof Error ? error.message : String(error));
}
