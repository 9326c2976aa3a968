// Draws facts from the owner's new messages, and grooms the rest. The model proposes; code decides.
import { scanText } from '../context/scan/scan.ts';
import { DAY_MS } from '../contract/duration.ts';
import { judge } from '../memory/facts/evidence.ts';
import { INSTRUCTIONS, proposalsIn, questionAbout } from '../memory/facts/question.ts';
import { groom, observe, type Observation } from '../memory/facts/rules.ts';
import { changeFacts, readFacts, warmUpFacts } from '../memory/facts/store.ts';
import { markRead, unreadMessages, type OwnersMessage } from '../memory/facts/unread.ts';
import { wordsOf } from '../memory/facts/words.ts';
import { pace } from '../platform/pace.ts';
import { askModel } from './ask-model.ts';
import type { Host } from './host.ts';
import { present } from './set-up.ts';

const MAX_REQUESTS = 5;
/** A backlog, from a time when extraction was off or had no gateway, is not worth its bill. */
const MAX_AGE_MS = 14 * DAY_MS;

const isWorthReading = ({ text, at }: OwnersMessage) =>
  Date.now() - Date.parse(at) < MAX_AGE_MS && wordsOf(text.slice(0, 200)).length > 0 && !/^\/\w+$/.test(text);

const screened = (heard: Observation): Observation =>
  scanText(heard.text).length > 0 ? { ...heard, origin: 'untrusted' } : heard;

async function readSome(host: Host, agentId: string, unread: OwnersMessage[], signal: AbortSignal) {
  const workspace = present(host.workspace(agentId));
  const database = host.agentDatabase(agentId);
  await warmUpFacts(workspace);
  const { messages, shown, text } = questionAbout(unread, (await readFacts(workspace)).facts);
  await pace();
  const { model } = workspace.config.memory.facts;
  const answer = await askModel(
    host,
    agentId,
    { kind: 'facts' },
    { system: INSTRUCTIONS, text, signal, model },
  );
  await warmUpFacts(workspace);
  signal.throwIfAborted();
  // One transaction, so that a message which was deleted or forgotten meanwhile is evidence for nothing.
  const isChanged = database.transaction(() => {
    const evidence = markRead(database, messages);
    const heard = proposalsIn(answer.text).flatMap((proposal) => judge(proposal, evidence, shown));
    return changeFacts(workspace, { author: 'agent' }, (facts, today) =>
      groom(
        heard.reduce((all, each) => observe(all, screened(each), today), facts),
        today,
      ),
    );
  });
  if (isChanged) host.emit({ type: 'memory.changed', agentId });
  return messages.length;
}

/** With `onlyIfIdle`, it does nothing while one of the owner's turns is running. */
export async function extractFacts(
  host: Host,
  agentId: string,
  signal: AbortSignal,
  { onlyIfIdle = false } = {},
) {
  const database = host.agentDatabase(agentId);
  const all = unreadMessages(database);
  if (onlyIfIdle && all.some(({ isRunning }) => isRunning)) return { read: 0, left: 0 };
  const { true: unread = [], false: skipped } = Object.groupBy(
    all.filter(({ isRunning }) => !isRunning),
    (message) => `${isWorthReading(message)}`,
  );
  if (skipped) markRead(database, skipped);
  let read = 0;
  for (let requests = 0; requests < MAX_REQUESTS && read < unread.length; requests++)
    read += await readSome(host, agentId, unread.slice(read), signal);
  return { read, left: unread.length - read };
}
