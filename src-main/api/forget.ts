// Forgetting, from end to end: files, ledger, receipts, index, and the databases' free pages.
import { existsSync } from 'node:fs';
import { eraseFromReceipts } from '../agent/erase-from-receipts.ts';
import { ApusError } from '../contract/error.ts';
import type { Forgotten, Mention } from '../contract/facts.ts';
import type { CheckedInput } from '../contract/procedures.ts';
import { readFacts } from '../memory/facts/store.ts';
import { markRead, unreadMessages } from '../memory/facts/unread.ts';
import { findMentions, otherFilesStating, removeMentions, subjectNamed } from '../memory/forget/files.ts';
import { eraseFromLedger } from '../memory/forget/ledger.ts';
import {
  inBackups,
  inFiles,
  inRecords,
  inTranscripts,
  turnsHolding,
  type Said,
} from '../memory/forget/remains.ts';
import { eraseFromIndex } from '../memory/forget/search-index.ts';
import { touches, type Erasure } from '../memory/forget/subject.ts';
import { isFactsFile } from '../workspace/file-map.ts';
import { sweep } from '../workspace/sweep.ts';
import type { Host } from './host.ts';
import { dropOldPages, STILL_IN_LOG } from './old-pages.ts';
import { present } from './set-up.ts';

const textsOf = (mentions: Mention[]) => new Set(mentions.map(({ text }) => text));
const pathsOf = (mentions: Mention[]) => [...new Set(mentions.map(({ path }) => path))];

export async function forget(
  host: Host,
  { agentId, what, only }: CheckedInput<'facts.forget'>,
): Promise<Forgotten> {
  const workspace = present(host.workspace(agentId));
  const subject = await subjectNamed(workspace, what);
  const isChosen = ({ path, text, states }: Mention) =>
    only ? only.some((each) => each.path === path && each.text === text) : states;
  const mentions = await findMentions(workspace, subject);
  const removed = mentions.filter(isChosen);
  if (removed.length === 0 && mentions.some(({ states }) => states))
    throw new ApusError(
      'invalid_input',
      'None of the lines that state it was chosen, so nothing was forgotten.',
    );
  const kept = mentions.filter((mention) => mention.states && !isChosen(mention));
  const [going, staying] = [textsOf(removed), textsOf(kept)];
  // Old versions also lose the wordings that no file has any more.
  const erasure: Erasure = {
    subject,
    goes: ({ text, states }) => going.has(text) || (states && !staying.has(text)),
  };
  const factLines = new Set(removed.filter(({ path }) => isFactsFile(path)).map(({ line }) => line));
  const sources = (await readFacts(workspace)).facts.flatMap(
    ({ line, source }) => (factLines.has(line) && source) || [],
  );
  const databases = [workspace.agent, ...workspace.sharedWith]
    .filter(({ id }) => existsSync(host.paths.agentDatabase(id)))
    .map(({ id }) => host.agentDatabase(id));

  // First, so that an extraction under way cannot write it back.
  for (const database of databases)
    markRead(
      database,
      unreadMessages(database).filter(({ text }) => touches(subject, text)),
    );
  // What the ledger takes for a file's present bytes is left alone, so it must be up to date.
  await sweep(workspace);
  removeMentions(workspace, subject, removed);
  const wasInLedger = await eraseFromLedger(workspace, erasure);
  const paths = pathsOf(removed);
  const turns: Said[] = [];
  for (const database of databases) {
    const holding = await turnsHolding(database, erasure, sources);
    turns.push(...holding);
    await eraseFromReceipts(database, erasure);
    await eraseFromIndex(
      { workspace, database },
      subject,
      paths,
      holding.map(({ turnId }) => turnId),
    );
  }
  // A line that was deleted by hand, or only ever said, can be forgotten too.
  if (removed.length === 0 && !wasInLedger && turns.length === 0)
    throw new ApusError(
      'not_found',
      `Nothing in memory says "${what}". Try fewer words, or see "apus memory search".`,
    );
  // Git looks while the databases are rebuilt.
  const [isOutOfLogs, backedUp] = await Promise.all([
    dropOldPages(host, [workspace.database, ...databases]),
    inBackups(workspace, erasure),
  ]);
  host.emit({ type: 'files.changed', agentId: workspace.agent.id, paths });
  host.emit({ type: 'memory.changed', agentId: workspace.agent.id });

  const files = [...pathsOf(kept), ...(await otherFilesStating(workspace, subject))];
  const loose = mentions.filter((mention) => !mention.states && !isChosen(mention));
  return {
    removed,
    remains: [
      ...inFiles(files, pathsOf(loose)),
      ...inTranscripts(turns),
      ...(await inRecords(workspace, erasure)),
      ...backedUp,
      ...(isOutOfLogs ? [] : [{ place: 'log' as const, message: STILL_IN_LOG }]),
    ],
  };
}
