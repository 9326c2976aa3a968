import { localTime } from '../platform/clock.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The user's date, YYYY-MM-DD. The system's own zone needs no `Intl`, whose first use takes as long as a search. */
export function todayOf({ agent: { settings } }: Workspace): string {
  const now = new Date();
  if (settings.userTimezone) return localTime(now, settings.userTimezone).date;
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
