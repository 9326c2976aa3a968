// OpenClaw: its databases, and the files that they replaced.
import { load } from 'js-yaml';
import { slugOf } from '../../automation/jobs/shapes.ts';
import { durationMs } from '../../contract/background.ts';
import type { SourceConfig } from '../read/config.ts';
import type { SourceFolder, Tables } from '../read/folder.ts';
import { jobEntries } from '../read/jobs.ts';
import { takeVariables } from '../read/keys.ts';
import { fields, list, parsedJson, text, type Fields } from '../read/loose.ts';
import { findWorkspace } from '../read/relocate.ts';
import { editFile, joined, RUNTIME, type FileRules } from '../read/workspace-files.ts';
import type { Contents, SourceAgent } from '../source.ts';
import { addJobs, agentEntries, agentSettings, readAgent, readBot, readModels } from './claw-family.ts';
import { addFromFiles, addFromTables, lastChatIn, noSessions, toConversations } from './claw-sessions.ts';

const KNOWN_VERSIONS = { shared: 18, agent: 23 };

const rules: FileRules = {
  skip: [[/^(\.openclaw|openclaw-workspace-state\.json.*|memory\/\.dreams)$|\.doctor-importing$/, RUNTIME]],
  // Here only memory/ is kept from jobs and subagents.
  rename: (path) => path.replace(/^users\/[^/]+\/USER\.md$/i, 'memory/$&'),
};

function checkVersion(folder: SourceFolder, { version }: Tables, known: number): void {
  if (version > known)
    folder.notes.push(
      'A newer OpenClaw than Apus knows wrote this folder. Check that all you need has come over.',
    );
}

function readShared(folder: SourceFolder, tables: Tables) {
  checkVersion(folder, tables, KNOWN_VERSIONS.shared);
  const jobs = tables.rows('cron_jobs').flatMap((row): Fields[] => {
    const job = parsedJson(row.job_json);
    if (!job) folder.leaveOut(`Job "${text(row.name ?? row.job_id)}"`, 'It is damaged.');
    const columns = {
      id: row.job_id,
      name: row.name,
      agentId: row.agent_id,
      declarationKey: row.declaration_key,
    };
    return job ? [{ ...columns, ...fields(job) }] : [];
  });
  const stored = tables.rows('secret_store_entries').filter((row) => !row.deleted_at_ms);
  takeVariables(
    folder,
    'Stored secrets',
    Object.fromEntries(stored.map((row) => [text(row.name) ?? '', row.value])),
  );
  const machineState = tables
    .rows('config_machine_state')
    .filter((row) => row.state_key === 'authProfiles.store');
  return {
    jobs,
    checklists: new Map(tables.rows('cron_job_scratch').map((row) => [row.job_id, text(row.content)])),
    signIns: machineState.map((row) => parsedJson(row.value_json)),
    paired: tables
      .rows('channel_pairing_allow_entries')
      .filter((row) => row.channel_key === 'telegram' && row.account_id === 'default')
      .map((row) => row.entry),
  };
}

/** Each of HEARTBEAT.md's `tasks:` has an interval of its own, so it is a job, and leaves the checklist. */
function takeTasks(folder: SourceFolder, agent: SourceAgent): Fields[] {
  let tasks: Fields[] = [];
  editFile(agent.files, 'HEARTBEAT.md', (written) =>
    written.replace(/^tasks:[ \t]*(?:\n+(?:[ \t]+\S|- +(?:name|interval|prompt):).*)+\n?/m, (block) => {
      try {
        // A prompt may hold a colon, which YAML would take for a key.
        const quoted = block.replace(/(?<=prompt: +)[^\s"'|>].*/g, (prompt) => JSON.stringify(prompt));
        tasks = list(fields(load(quoted)).tasks).map(fields);
        return '';
      } catch {
        folder.leaveOut(
          'The tasks in HEARTBEAT.md',
          'Their list cannot be read, so it stays in the checklist.',
        );
        return block;
      }
    }),
  );
  return tasks.map(({ name, interval, prompt }) => ({
    id: `task-${slugOf(text(name) ?? '')}`,
    name,
    agentId: agent.id,
    sessionTarget: 'main',
    schedule: { kind: 'every', everyMs: durationMs(text(interval) ?? '') },
    payload: { message: prompt },
  }));
}

export async function readOpenClaw(folder: SourceFolder, config: SourceConfig): Promise<Contents> {
  const shared = await folder.database('state/openclaw.sqlite', (tables) => readShared(folder, tables));
  const jobs = [...(shared?.jobs ?? []), ...(await jobEntries(folder, 'cron/jobs.json'))];
  const signIns = shared?.signIns ?? [];
  const entries = agentEntries(folder, config);
  const base = config.text('agents.defaults.workspace') ?? config.text('agent.workspace');
  const workspaces = entries.map(({ id, config: own }, at) => {
    // With several agents each has a folder under the default one. Older releases put the first in it.
    const nested = entries.length > 1 ? [`workspace/${id}`] : [];
    const usual = at === 0 ? [...nested, 'workspace'] : [...nested, `workspace-${id}`];
    const written = own.text('workspace');
    if (written || !base || entries.length === 1) return findWorkspace(folder, written ?? base, ...usual);
    return findWorkspace(folder, [`${base}/${id}`, ...(at === 0 ? [base] : [])], ...usual);
  });

  const agents: SourceAgent[] = [];
  let lastChat: Contents['lastChat'];
  for (const [at, entry] of entries.entries()) {
    const sessions = noSessions();
    await folder.database(folder.path(entry.agentDir, 'openclaw-agent.sqlite'), (tables) => {
      checkVersion(folder, tables, KNOWN_VERSIONS.agent);
      signIns.push(...tables.rows('auth_profile_store').map((row) => parsedJson(row.store_json)));
      return addFromTables(folder, entry.id, tables, sessions);
    });
    await addFromFiles(folder, folder.path('agents', entry.id, 'sessions'), sessions);
    lastChat ??= lastChatIn(sessions);
    const agent = await readAgent(folder, config, entry, workspaces[at], rules);
    agents.push({ ...agent, conversations: toConversations(sessions) });

    const heartbeat = jobs.find(({ declarationKey }) => declarationKey === `heartbeat:${entry.id}`);
    const checklist = shared?.checklists.get(heartbeat?.id);
    if (checklist) editFile(agent.files, 'HEARTBEAT.md', (older) => joined(checklist, older));
    const isConverted = (task: Fields) => jobs.some((job) => job.declarationKey && job.name === task.name);
    jobs.push(...takeTasks(folder, agent).filter((task) => !isConverted(task)));
  }
  addJobs(folder, agents, jobs);
  return {
    agents,
    defaults: agentSettings(config.at('agents.defaults')),
    providers: await readModels(folder, config, entries, signIns),
    telegram: await readBot(folder, config, shared?.paired),
    lastChat,
  };
}
