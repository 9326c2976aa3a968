// Flowly.
import { join } from 'node:path';
import { chatOf, keyFromName } from '../read/chats.ts';
import type { SourceConfig } from '../read/config.ts';
import type { SourceFolder } from '../read/folder.ts';
import { readJobFile } from '../read/jobs.ts';
import { field, number, text, timeMs, withoutAbsent, type Fields } from '../read/loose.ts';
import { jsonLines, toMessage } from '../read/messages.ts';
import { modelName, readProviders } from '../read/providers.ts';
import { findWorkspace } from '../read/relocate.ts';
import { addSkills } from '../read/skills.ts';
import { readTelegram } from '../read/telegram.ts';
import { editFile, readWorkspace, RUNTIME, type FileRules } from '../read/workspace-files.ts';
import type { Contents, Message, SourceConversation } from '../source.ts';
import { readFacts } from './flowly-memory.ts';

const GENERATED = /<!--\s*FLOWLY-GENERATED-START[^]*?FLOWLY-GENERATED-END[^]*?-->\n?/g;

const rules: FileRules = {
  skip: [[/^\.flowly_state$/, RUNTIME]],
  rename: (path) => path.replace(/^memory\/MEMORY\.md$/i, 'MEMORY.md'),
};

/**
 * The history is only ever added to. A later record changes a message's state, and whatever belongs to a
 * transaction counts only once that is committed.
 */
function shownMessages(records: Fields[]) {
  const ofType = (type: string) => records.filter((record) => (record._type ?? record.type) === type);
  const committed = new Set([
    undefined,
    ...ofType('archive_commit').map((each) => text(each.transaction_id)),
  ]);
  const isCommitted = (record: Fields) =>
    committed.has(text(record._archive_transaction_id ?? record.transaction_id));
  // By a message's id, or its number.
  const states = new Map<string | undefined, unknown>();
  for (const record of ofType('archive_state').filter(isCommitted)) {
    const named = Object.entries(record).filter(([name]) => /^(event_|target_)?(ids?|seqs?)$/.test(name));
    const own =
      named.length > 0 ? named.flatMap(([, value]) => [value].flat()) : [record._event_id, record._event_seq];
    for (const id of own.flatMap((each) => text(each) ?? []))
      states.set(id, record.state ?? record._archive_state);
  }
  const stateOf = (message: Fields) =>
    states.get(text(message._event_id)) ??
    states.get(text(message._event_seq)) ??
    message._archive_state ??
    (message._display_hidden ? 'internal_hidden' : message.archive_state);
  // An append that was tried again is there twice.
  const once = new Map(
    records.filter((each) => each.role && isCommitted(each)).map((each) => [each._event_id ?? each, each]),
  );
  const shown = [...once.values()].filter(
    (each) => !['withdrawn', 'internal_hidden'].includes(text(stateOf(each)) ?? ''),
  );
  return { shown, hidden: once.size - shown.length };
}

async function readSessions(folder: SourceFolder): Promise<SourceConversation[]> {
  const names = new Set(folder.names('sessions').filter((name) => name.endsWith('.jsonl')));
  const found: SourceConversation[] = [];
  for (const name of new Set([...names].map((each) => each.replace(/(\.full)?\.jsonl$/, '')))) {
    // The short one loses its beginning at each compaction.
    const [full = '', short = ''] = ['.full.jsonl', '.jsonl'].map((ending) =>
      join('sessions', name + ending),
    );
    const whole = await folder.text(full);
    const file = whole?.trim() ? full : short;
    const records = await jsonLines(folder, file, file === full ? whole : await folder.text(short));
    folder.seen.add(folder.path(short));
    const { shown, hidden } = shownMessages(records);
    if (hidden > 0)
      folder.skip(file, `${hidden} of its messages had been withdrawn or hidden. The rest is read.`);
    const messages = shown.flatMap((each) =>
      toMessage(each).map((message): Message =>
        each._archive_summary ? { role: 'reset', text: message.text } : message,
      ),
    );
    const header = records.find(({ _type }) => _type === 'metadata');
    const key = keyFromName(name);
    const updatedAtMs =
      messages.findLast(({ atMs }) => atMs)?.atMs ??
      timeMs(header?.updated_at) ??
      folder.stat(file)?.mtimeMs ??
      0;
    found.push({
      key,
      chat: chatOf(key),
      title: text(field(header?.metadata, 'title')),
      updatedAtMs,
      messages,
    });
  }
  return found;
}

export async function readFlowly(folder: SourceFolder, config: SourceConfig): Promise<Contents> {
  const defaults = config.at('agents.defaults');
  const workspace = findWorkspace(folder, defaults.text('workspace'), 'workspace');
  const place = workspace ?? folder.path('workspace');
  const facts = await readFacts(folder, [folder.root, join(place, '.flowly_state')]);
  const files = await readWorkspace(folder, workspace, rules);
  await addSkills(folder, files, ['skills']);
  editFile(files, 'USER.md', (written) =>
    written.includes('ONBOARDING_PENDING')
      ? folder.skip(join(place, 'USER.md'), 'It is an unfilled template.')
      : written,
  );
  editFile(files, 'MEMORY.md', (written) =>
    written.replace(GENERATED, () => {
      folder.leaveOut(
        'The generated part of MEMORY.md',
        'It repeats the memory database, which gives the facts.',
      );
      return '';
    }),
  );
  const jobs = await readJobFile(folder, 'cron/jobs.json', { zone: (written) => written ?? 'UTC' });

  const providers = readProviders(folder, config.at('providers'));
  const minutes =
    defaults.take('heartbeat.enabled') === false ? 0 : number(defaults.take('heartbeat.everyMinutes'));
  const heartbeat = withoutAbsent({
    every: minutes === undefined ? undefined : `${minutes}m`,
    activeHours: defaults.take('heartbeat.activeHours'),
  });
  const persona = defaults.text('persona');
  if (config.at('security.sandbox').value === true) config.take('security.sandbox');
  return {
    agents: [
      {
        id: 'main',
        folder: workspace,
        files,
        settings: {},
        facts,
        jobs,
        conversations: await readSessions(folder),
      },
    ],
    defaults: withoutAbsent({
      model: modelName(defaults.take('model'), config.text('providers.active'), providers),
      persona: persona === 'default' ? undefined : persona,
      heartbeat: Object.keys(heartbeat).length > 0 ? heartbeat : undefined,
    }),
    providers,
    telegram: await readTelegram(folder, config),
  };
}
