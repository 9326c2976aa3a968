import { localTime } from '../platform/clock.ts';
import { dailyLogPath, isDailyLog } from '../workspace/file-map.ts';
import { listingOf } from '../workspace/listing.ts';
import { locateIfAllowed } from '../workspace/locate-if-allowed.ts';
import type { Writer } from '../workspace/records.ts';
import { updateText } from '../workspace/text-files.ts';
import type { Workspace } from '../workspace/workspace.ts';

const appended = (text: string, lines: string) => `${text}${/(^|\n)$/.test(text) ? '' : '\n'}${lines}\n`;

/** Adds a note to today's log. The date comes from the clock and the user's zone, never from the model. */
export function saveNote(workspace: Workspace, note: string, by: Writer): string {
  const { date, time } = localTime(new Date(), workspace.agent.settings.userTimezone);
  const bullet = `- ${time} ${note.trim().replace(/^- /, '').replace(/\r?\n/g, '\n  ')}`;
  return updateText(workspace, dailyLogPath(date), by, (text = `# ${date}\n\n`) => appended(text, bullet))
    .path;
}

/** Oldest first. */
export function listLogs(workspace: Workspace): { date: string; path: string }[] {
  const folder = locateIfAllowed(workspace, 'memory');
  const entries = (folder && listingOf(folder.real)?.entries) ?? [];
  return entries
    .map(({ name }) => ({ date: name.slice(0, -'.md'.length), path: `${folder?.path}/${name}` }))
    .filter(({ date, path }) => isDailyLog(path) && !Number.isNaN(Date.parse(date)));
}

/** A log only grows: writing it whole adds the lines that are new, and drops none. */
export function withNewLines(log: string, written: string): string {
  const present = new Set(log.split('\n'));
  const lines = written.trimEnd().split(/\r?\n/);
  const fresh = lines.filter((line) => line.trim() && !present.has(line));
  return fresh.length > 0 ? appended(log, fresh.join('\n')) : log;
}
