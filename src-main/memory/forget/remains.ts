// Where copies of what was forgotten remain. Each place is looked into, never guessed at.
import { StringDecoder } from 'node:string_decoder';
import { gitChunksIn } from '../../backup/git.ts';
import { textColumns, visitColumn } from '../../backup/leaks/purge.ts';
import { stateOf } from '../../backup/remote/state.ts';
import { originOf } from '../../backup/remote/status.ts';
import { hasRepository } from '../../backup/repository.ts';
import { toFailure } from '../../contract/error.ts';
import type { Forgotten } from '../../contract/facts.ts';
import { mapTexts } from '../../platform/masking.ts';
import { inBatches, pace } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { memoryPlaces } from './ledger.ts';
import { erased, mayTouch, states, type Erasure } from './subject.ts';

type Remains = Forgotten['remains'];

const MAX_NAMED = 5;

function named(all: readonly string[]): string {
  const names = [...new Set(all)];
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function inFiles(stating: readonly string[], touching: readonly string[]): Remains {
  return [
    stating.length > 0 &&
      `It is still written in ${named(stating)}, as text or as the name. You can edit it out there.`,
    touching.length > 0 && `Lines that share words with it stay in ${named(touching)}.`,
  ].flatMap((message) => (message ? [{ place: 'files', message }] : []));
}

export interface Said {
  turnId: string;
  sessionKey: string;
}

/** The turns that hold it. The turn that a fact came from counts even if its words were others. */
export async function turnsHolding(database: Database, erasure: Erasure, sources: readonly string[]) {
  const turns: Said[] = [];
  const columns = { table: 'turns', column: 'body', key: 'json_array(id, conversation)' };
  await visitColumn<string, string>(database, columns, (body, names) => {
    const [turnId, sessionKey] = JSON.parse(names) as [string, string];
    let holds = sources.includes(turnId);
    if (!holds && mayTouch(erasure.subject, body))
      mapTexts(JSON.parse(body), (text) => ((holds ||= erased(erasure, text, false) !== text), text));
    if (holds) turns.push({ turnId, sessionKey });
  });
  return turns;
}

export function inTranscripts(turns: readonly Said[]): Remains {
  const keys = [...new Set(turns.map(({ sessionKey }) => `"${sessionKey}"`))];
  if (keys.length === 0) return [];
  const [noun, which] =
    keys.length > 1 ? ['transcripts of the conversations', 'them'] : ['transcript of the conversation', 'it'];
  const message = `It is still in the ${noun} ${named(keys)}, and is sent to the model if you carry on there. Delete ${which} in Chat, or with "apus sessions delete".`;
  return [{ place: 'transcripts', message }];
}

/** Such as a job's result, or a message that waits to be sent. It goes by the schema, so no table is missed. */
export async function inRecords({ database }: Workspace, { subject }: Erasure): Promise<Remains> {
  const tables = new Set<string>();
  for (const where of textColumns(database)) {
    if (where.table === 'blobs' || where.table === 'changes' || where.column === 'path') continue;
    await visitColumn(database, where, (value) => {
      if (
        typeof value === 'string' &&
        value.includes(' ') &&
        value.split(/\\n|\n/).some((line) => states(subject, line))
      )
        tables.add(where.table.replaceAll('_', ' '));
    });
  }
  if (tables.size === 0) return [];
  return [{ place: 'records', message: `It is still in Apus’s records of ${named([...tables])}.` }];
}

async function historyHolds(workspace: Workspace, erasure: Erasure, revisions: string[]): Promise<boolean> {
  const paths = [...memoryPlaces(workspace), 'USER.md', 'MEMORY.md', 'memory'];
  const options = [
    '--format=',
    '--patch',
    '--unified=0',
    '--text',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
  ];
  const patch = await gitChunksIn(workspace.root)([
    'log',
    '--full-history',
    ...options,
    ...revisions,
    '--',
    ...paths,
  ]);
  const decoder = new StringDecoder();
  let [unended, lastAdded] = ['', ''];
  for (const chunk of patch) {
    // Dropping NULs is enough to read the Latin letters of a UTF-16 file.
    const read = decoder.write(chunk).replaceAll('\0', '');
    const end = read.lastIndexOf('\n');
    const lines = end < 0 ? '' : unended + read.slice(0, end);
    unended = end < 0 ? unended + read : read.slice(end + 1);
    for await (const added of inBatches(lines.match(/(?<=^\+)(?!\+\+ ).*/gm) ?? [])) {
      // A sentence may be wrapped across two batches.
      const text = [lastAdded, ...added].join('\n').replace(/<!-- id:.*?-->/g, '');
      if (erased(erasure, text, false) !== text) return true;
      lastAdded = added.at(-1) ?? '';
    }
    await pace();
  }
  return false;
}

export async function inBackups(workspace: Workspace, erasure: Erasure): Promise<Remains> {
  if (!hasRepository(workspace)) return [];
  try {
    if (!(await historyHolds(workspace, erasure, ['--all']))) return [];
    const message = `It is still in the backup's history, in ${workspace.agent.workspace}. Only rewriting that history removes it.`;
    const origin = await originOf(workspace);
    if (!origin) return [{ place: 'git', message }];
    const { tip } = stateOf(workspace, origin.url);
    const isSent = await historyHolds(workspace, erasure, [
      '--ignore-missing',
      '--remotes',
      ...(tip ? [tip] : []),
    ]);
    const remote = isSent
      ? 'It is still in the history of the second copy, and of each computer that syncs with it.'
      : 'That history goes to the second copy at the next sync.';
    return [
      { place: 'git', message },
      { place: 'remote', message: remote },
    ];
  } catch (error) {
    const message = `It may still be in the backup's history and the second copy, which could not be searched. ${toFailure(error).message}`;
    return [{ place: 'git', message }];
  }
}
