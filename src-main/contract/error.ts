// An expected failure carries a code for programs and a plain sentence, with the next step, for people.
import { systemCause } from './system-causes.ts';

export type ErrorCode =
  | 'invalid_input'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'too_large'
  | 'conflict'
  | 'file_failed'
  | 'config_invalid'
  | 'not_set_up'
  | 'workspace_missing'
  | 'no_model'
  | 'model_failed'
  | 'over_budget'
  | 'keychain_unavailable'
  | 'needs_review'
  | 'git_failed'
  | 'remote_failed'
  | 'gateway_stopped'
  | 'gateway_failed'
  | 'internal';

export interface Failure {
  code: ErrorCode;
  message: string;
  /** With `conflict`: the file as it is now, so that the writer can try again from it. */
  current?: { content: string; hash: string | null };
}

export class ApusError extends Error {
  readonly code: ErrorCode;
  readonly current: Failure['current'];

  constructor(code: ErrorCode, message: string, current?: Failure['current']) {
    super(message);
    this.code = code;
    this.current = current;
  }

  static from({ code, message, current }: Failure): ApusError {
    return new ApusError(code, message, current);
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof ApusError) return { code: error.code, message: error.message, current: error.current };
  const cause = systemCause(error);
  const { path, code } = (error ?? {}) as { path?: string; code?: string };
  const what = path ?? (/^(SQLITE_|ENOSPC|EDQUOT)/.test(String(code)) ? 'its data' : undefined);
  if (cause && what) return { code: 'file_failed', message: `Apus could not use ${what}: ${cause}.` };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}
