import type { LucideIcon } from '@lucide/svelte';
import Bot from '@lucide/svelte/icons/bot';
import Globe from '@lucide/svelte/icons/globe';
import Plug from '@lucide/svelte/icons/plug';
import Bookmark from '@lucide/svelte/icons/bookmark';
import CalendarClock from '@lucide/svelte/icons/calendar-clock';
import FilePlus from '@lucide/svelte/icons/file-plus';
import FileText from '@lucide/svelte/icons/file-text';
import Folder from '@lucide/svelte/icons/folder';
import FolderInput from '@lucide/svelte/icons/folder-input';
import Pencil from '@lucide/svelte/icons/pencil';
import Search from '@lucide/svelte/icons/search';
import Send from '@lucide/svelte/icons/send';
import Sparkles from '@lucide/svelte/icons/sparkles';
import Terminal from '@lucide/svelte/icons/terminal';
import Trash from '@lucide/svelte/icons/trash-2';
import UserPen from '@lucide/svelte/icons/user-pen';
import Wrench from '@lucide/svelte/icons/wrench';
import { subjectOf } from '../../src-main/contract/chat-words.ts';
import type { TurnPart } from '../../src-main/contract/chat.ts';

export type ToolPart = Extract<TurnPart, { type: 'tool' }>;

interface ToolLook {
  icon: LucideIcon;
  /** Names the attempt; only the badge beside it says how that went. */
  verb: string;
  /** The inputs that say what the call is about. */
  subject?: string[];
  /** Where a field means something else than it usually does. */
  labels?: Record<string, string>;
  saves?: boolean;
}

const looks = new Map<string, ToolLook>([
  ['read', { icon: FileText, verb: 'Read', subject: ['path'] }],
  ['list', { icon: Folder, verb: 'List files', subject: ['path'] }],
  ['write', { icon: FilePlus, verb: 'Write', subject: ['path'], saves: true }],
  ['edit', { icon: Pencil, verb: 'Edit', subject: ['path'], saves: true }],
  ['grep', { icon: Search, verb: 'Search for', subject: ['pattern'] }],
  ['move', { icon: FolderInput, verb: 'Move', subject: ['from'] }],
  ['delete', { icon: Trash, verb: 'Delete', subject: ['path'] }],
  ['exec', { icon: Terminal, verb: 'Run', subject: ['command'] }],
  ['memory_save', { icon: Bookmark, verb: 'Remember', subject: ['text'], saves: true }],
  ['spawn', { icon: Bot, verb: 'Ask a helper', subject: ['task'] }],
  ['web_fetch', { icon: Globe, verb: 'Open', subject: ['url'] }],
  ['web_search', { icon: Globe, verb: 'Search the web for', subject: ['query'] }],
  ['memory_search', { icon: Search, verb: 'Search memory for', subject: ['query'] }],
  [
    'user_directive',
    {
      icon: UserPen,
      verb: 'Note your preference',
      subject: ['text'],
      labels: { text: 'Preference' },
      saves: true,
    },
  ],
  [
    'cron',
    {
      icon: CalendarClock,
      verb: 'Schedule',
      subject: ['name'],
      labels: {
        message: 'Task',
        at: 'When',
        cron: 'Repeats (as a rule)',
        tz: 'Time zone',
        memory: 'Uses memory',
      },
    },
  ],
  ['message', { icon: Send, verb: 'Send a message', subject: ['to', 'text'], labels: { text: 'Message' } }],
  ['mcp_tools', { icon: Plug, verb: 'Look up app tools', subject: ['server', 'query'] }],
  ['mcp_call', { icon: Plug, verb: 'Use', subject: ['server', 'tool'] }],
  ['note_answers', { icon: Sparkles, verb: 'Note your answers' }],
  ['finish_ritual', { icon: Sparkles, verb: 'Finish introductions', saves: true }],
]);

const scheduleVerbs = new Map<unknown, string>([
  ['add', 'Add a schedule'],
  ['list', 'Look at your schedules'],
  ['edit', 'Change a schedule'],
  ['pause', 'Pause a schedule'],
  ['resume', 'Resume a schedule'],
  ['remove', 'Remove a schedule'],
]);

const fieldLabels = new Map([
  ['path', 'File'],
  ['content', 'Text'],
  ['text', 'Note'],
  ['oldText', 'Before'],
  ['newText', 'After'],
  ['pattern', 'Pattern'],
  ['from', 'From'],
  ['to', 'To'],
  ['command', 'Command'],
  ['url', 'Address'],
  ['query', 'Words'],
  ['server', 'App'],
  ['arguments', 'Details'],
  ['hosts', 'Sites'],
  ['skill', 'Skill'],
  ['unsandboxed', 'Outside the sandbox'],
]);

/** "create_issue" and "createIssue" both read "Create issue". */
export const inWords = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase());

/** The fence round outside text is for the model. */
const withoutFence = (output: string) => output.replace(/^.*\n<(untrusted-\w{16})>\n([^]*)\n<\/\1>/m, '$2');

function asText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return value.map(asText).join(', ');
  if (!(value instanceof Object)) return String(value);
  return Object.entries(value)
    .map(([key, each]) => `${inWords(key)}: ${asText(each)}`)
    .join('\n');
}

/** The input comes from the model, so it can have any shape. */
export function describeTool({ name, input, output }: ToolPart) {
  const look: ToolLook = looks.get(name) ?? { icon: Wrench, verb: inWords(name) };
  const entries: [string, unknown][] =
    typeof input === 'object' ? Object.entries(input ?? {}) : [['input', input ?? '']];
  const scheduleVerb = name === 'cron' ? scheduleVerbs.get(new Map(entries).get('action')) : undefined;
  // Models send null for what they mean to leave out.
  const given = entries.filter(
    ([key, value]) => value !== null && !(scheduleVerb && (key === 'action' || value === '')),
  );
  const labels = new Map([...fieldLabels, ...Object.entries(look.labels ?? {})]);
  const fields = given.map(([key, value]) => ({
    key,
    label: labels.get(key) ?? inWords(key),
    text: asText(value),
    isCode: ['command', 'pattern', 'cron'].includes(key),
  }));
  const subjects = fields.filter(({ key }) => look.subject?.includes(key)).map(({ text }) => text);
  const about = looks.has(name) ? subjects.join(': ') : subjectOf({ input });
  return { ...look, verb: scheduleVerb ?? look.verb, fields, about, result: withoutFence(output) };
}
