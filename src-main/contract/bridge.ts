// What the preload gives the window as `window.apus`.
import type { Failure } from './error.ts';
import type { ApusEvent } from './events.ts';
import type { Destination } from './screens.ts';

export const CALL_CHANNEL = 'apus:call';
export const CHOOSE_CHANNEL = 'apus:choose';
export const EVENT_CHANNEL = 'apus:event';
export const GO_CHANNEL = 'apus:go';

/** IPC keeps only an error's message, so a failure travels as a value. */
export type Outcome = { ok: true; value: unknown } | { ok: false; failure: Failure };

export type PathChoice = 'open-file' | 'save-file' | 'folder';

export interface Bridge {
  /** Shows the system's own chooser. Undefined if it is cancelled. */
  choosePath(kind: PathChoice, suggestion: string): Promise<string | undefined>;
  call(name: string, input: unknown): Promise<Outcome>;
  onGo(listener: (destination: Destination) => void): void;
  /** Returns the function that stops listening. */
  onEvent(listener: (event: ApusEvent) => void): () => void;
}
