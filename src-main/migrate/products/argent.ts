// ArgentOS.
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Fact } from '../../contract/facts.ts';
import { realPath } from '../../platform/paths.ts';
import { isRecord } from '../../platform/plain-data.ts';
import { decodeText, sha256 } from '../../platform/text.ts';
import { foldName, RITUAL_FILE } from '../../workspace/file-map.ts';
import { MAX_KEPT_BYTES } from '../../workspace/snapshot.ts';
import type { SourceConfig } from '../read/config.ts';
import { toFact } from '../read/facts.ts';
import type { SourceFolder } from '../read/folder.ts';
import { jobEntries } from '../read/jobs.ts';
import { fields, number, text } from '../read/loose.ts';
import { findWorkspace } from '../read/relocate.ts';
import { fileNamed, RUNTIME, type FileRules } from '../read/workspace-files.ts';
import type { Contents, SourceAgent } from '../source.ts';
import { addJobs, agentEntries, agentSettings, readAgent, readBot, readModels } from './claw-family.ts';
import { addFromFiles, lastChatIn, noSessions, toConversations } from './claw-sessions.ts';

const MANIFEST = '.argent-alignment-integrity.json';

const rules: FileRules = {
  skip: [
    [/^\.argent-alignment-integrity\.json$/, 'Apus keeps its own record of changes to these files.'],
    [/^(memory\/(contemplation\/.*\.jsonl|journal)|heartbeat-(score|progress)\.json)$/, RUNTIME],
  ],
};

/** A mismatch stops nothing: the manifest shows only that a file has changed since the agent's last turn. */
async function verifyManifest(folder: SourceFolder, workspace: string): Promise<void> {
  const note = (sentence: string) => void folder.notes.push(sentence);
  const where = folder.shown(workspace);
  const { files } = fields(await folder.json(join(workspace, MANIFEST)));
  if (!isRecord(files))
    return note(`There is no readable integrity manifest in ${where}, so its files are not verified.`);
  const names = folder.names(workspace);
  const before = folder.notes.length;
  for (const [listed, entry] of Object.entries(files)) {
    const expected = (text(fields(entry).sha256) ?? text(entry))?.toLowerCase();
    const name =
      names.find((each) => each === listed) ?? names.find((each) => foldName(each) === foldName(listed));
    const bytes = name ? await folder.bytes(join(workspace, name)) : undefined;
    // Where letter case counts, `memory.md` is listed as an absent `MEMORY.md`.
    if (expected === (bytes && sha256(bytes)) || (!expected && name !== listed)) continue;
    const what = !bytes ? 'has gone' : expected ? 'was changed' : 'was added';
    note(
      `Integrity mismatch: ${where}/${listed} ${what} after ArgentOS last recorded it. Check that you did that.`,
    );
  }
  if (folder.notes.length === before) note(`The files in ${where} match ArgentOS's integrity manifest.`);
}

/** The dashboard edits copies that the agent never reads. One that differs is kept, where no prompt takes it. */
async function addDashboardEdits(folder: SourceFolder, agent: SourceAgent, places: string[]): Promise<void> {
  for (const place of places.map((each) => folder.path(each))) {
    if (realPath(place) === agent.folder) folder.seen.add(place);
    if (folder.own.slice(1).includes(realPath(place))) continue;
    const names = [
      ...folder.names(place),
      ...folder.names(join(place, 'memory')).map((name) => `memory/${name}`),
    ];
    for (const name of names.filter((each) => /\.md$/i.test(each) && each !== RITUAL_FILE)) {
      const bytes = await folder.bytes(join(place, name), MAX_KEPT_BYTES);
      const used = fileNamed(agent.files, name);
      if (!bytes || (used && decodeText(used.bytes) === decodeText(bytes))) continue;
      const [from, path] = [folder.shown(join(place, name)), `memory/imported/${basename(place)}/${name}`];
      agent.files.push({ path, from, bytes });
      folder.notes.push(
        `${from} differs from what the agent read. It is kept as ${path}, for you to compare.`,
      );
    }
  }
}

function notePlaceholders(folder: SourceFolder, { files }: SourceAgent): void {
  const bytes = fileNamed(files, 'CONTEMPLATION.md')?.bytes;
  const found = [...new Set(bytes && decodeText(bytes).match(/\{[a-z][a-z\d_]*\}/g))].join(', ');
  if (found)
    folder.notes.push(`CONTEMPLATION.md has blanks that only ArgentOS fills in: ${found}. Edit them out.`);
}

async function readFacts(folder: SourceFolder): Promise<Fact[]> {
  const rows = await folder.database('memory.db', (tables) => tables.rows('memory_items'));
  return (rows ?? []).flatMap((row) =>
    toFact(row.summary, {
      source: 'argent',
      timesSeen: number(row.reinforcement_count),
      firstSeen: row.happened_at ?? row.created_at,
    }),
  );
}

export async function readArgent(folder: SourceFolder, config: SourceConfig): Promise<Contents> {
  const entries = agentEntries(folder, config);
  const base = config.text('agents.defaults.workspace') ?? config.text('agent.workspace');
  const profile = process.env.ARGENT_PROFILE?.trim();
  const oldHome = basename(folder.root).startsWith('.') ? dirname(folder.root) : homedir();
  const usual = [
    ...(profile ? [`workspace-${profile}`] : []),
    'workspace',
    join(oldHome, '.argent', 'workspace'),
  ];
  const workspaces = entries.map(({ id, config: own }, at) =>
    at === 0
      ? findWorkspace(folder, own.text('workspace') ?? base, ...usual, `workspace-${id}`)
      : findWorkspace(folder, own.text('workspace'), `workspace-${id}`),
  );

  const agents: SourceAgent[] = [];
  let lastChat: Contents['lastChat'];
  for (const [at, entry] of entries.entries()) {
    const sessions = noSessions();
    await addFromFiles(folder, folder.path('agents', entry.id, 'sessions'), sessions);
    lastChat ??= lastChatIn(sessions);
    const agent = await readAgent(folder, config, entry, workspaces[at], rules);
    notePlaceholders(folder, agent);
    if (agent.folder) await verifyManifest(folder, agent.folder);
    await addDashboardEdits(folder, agent, [...(at === 0 ? ['workspace-main'] : []), entry.agentDir]);
    agents.push({
      ...agent,
      conversations: toConversations(sessions),
      facts: at === 0 ? await readFacts(folder) : [],
    });
  }
  addJobs(folder, agents, await jobEntries(folder, 'cron/jobs.json'));
  if (/postgres/i.test(JSON.stringify(config.value ?? {})))
    folder.leaveOut(
      'Memory in PostgreSQL',
      'Apus reads only the folder. Whatever that server alone holds stays there.',
    );
  return {
    agents,
    defaults: { ...agentSettings(config.at('agent')), ...agentSettings(config.at('agents.defaults')) },
    providers: await readModels(folder, config, entries),
    telegram: await readBot(folder, config),
    lastChat,
  };
}
