import { localTime } from '../platform/clock.ts';
import { pacedFlatMap } from '../platform/pace.ts';
import { dailyLogPath, isDailyLog } from '../workspace/file-map.ts';
import { listingInSteps } from '../workspace/listing.ts';
import { locateIfAllowed } from '../workspace/locate-if-allowed.ts';
import type { Writer } from '../workspace/records.ts';
import { inSlices } from '../workspace/slices.ts';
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
export async function listLogs(workspace: Workspace): Promise<{ date: string; path: string }[]> {
  const folder = locateIfAllowed(workspace, 'memory');
  const listing = folder && (await inSlices(listingInSteps(folder.real)));
  return pacedFlatMap(listing?.entries ?? [], ({ name }) => {
    const [date, path] = [name.slice(0, -'.md'.length), `${folder?.path}/${name}`];
    return isDailyLog(path) && !Number.isNaN(Date.parse(date)) ? { date, path } : [];
  });
}

/** A log only grows: writing it whole adds the lines that are new, and drops none. */
export function withNewLines(log: string, written: string): string {
  const present = new Set(log.split('\n'));
  const lines = written.trimEnd().split(/\r?\n/);
  const fresh = lines.filter((line) => line.trim() && !present.has(line));
  return fresh.length > 0 ? appended(log, fresh.join('\n')) : log;
}
