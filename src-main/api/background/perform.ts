// One background run's turn, and what becomes of its words.
import { findTurn } from '../../agent/conversations.ts';
import type { Tool } from '../../agent/tools/tool.ts';
import { alertIn, isRepeat, recentAlerts, rememberAlert } from '../../automation/background/alerts.ts';
import { MAX_RECALLED, openingWords } from '../../automation/background/opening-words.ts';
import { holdsTasks, taskPath } from '../../automation/background/task-file.ts';
import { joinLines } from '../../context/lines.ts';
import { load } from '../../context/load.ts';
import type { RunResult } from '../../contract/background.ts';
import type { Turn } from '../../contract/chat.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import { ApusError } from '../../contract/error.ts';
import { kindNames } from '../../contract/spend-words.ts';
import { atOnce } from '../../contract/steps.ts';
import { saveNote } from '../../memory/daily-log.ts';
import { maskKeys } from '../../platform/masking.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { deliver, ownerChat } from '../deliver.ts';
import type { Host } from '../host.ts';
import { runUnattended, type Outcome } from '../unattended.ts';

export type Ending = Omit<RunResult, 'at'> & Pick<Outcome, 'needsOwner'>;

/** The file as the model would get it. One that is held back is worth no request. */
function taskOf(workspace: Workspace, run: BackgroundRun): string {
  const [source] = atOnce(load(workspace, { path: taskPath(run), audiences: ['background'] }, 'background'));
  const text = joinLines(source?.passage?.lines ?? []);
  if (source?.held && !holdsTasks(text)) throw new ApusError('needs_review', source.held.reason);
  return text;
}

/** Both ways to the owner, the `message` tool and the answer, pass through one of these. */
function alertFilter(workspace: Workspace, run: BackgroundRun) {
  const sent: string[] = [];
  let wasRepeated = false;
  return {
    sent,
    outcome: (): RunResult['outcome'] => (sent.length > 0 ? 'told' : wasRepeated ? 'repeated' : 'quiet'),
    /** Gives why it was not sent, or else what sending it gave. */
    async pass<Result>(
      words: string,
      untrusted: boolean | undefined,
      send: (text: string) => Result | Promise<Result>,
    ) {
      const text = maskKeys(alertIn(words));
      if (!text) return 'Not sent, since there is nothing to report.';
      // "I am back" is news after each start.
      if (run === 'boot' ? sent.includes(text) : isRepeat(workspace, text)) {
        wasRepeated = true;
        return 'Not sent: your owner has been told this already.';
      }
      const result = await send(text);
      sent.push(text);
      if (run !== 'boot') rememberAlert(workspace, text, untrusted);
      return result;
    },
  };
}

const filtered = (message: Tool, filter: ReturnType<typeof alertFilter>): Tool => ({
  ...message,
  run: (input: { text: string }, scope) =>
    filter.pass(input.text, scope.by.untrusted, (text) => message.run({ ...input, text }, scope)),
});

/** A model that only says its thoughts, and saves none, has them saved for it. */
function keepThoughts(workspace: Workspace, turn: Turn, answer: string, untrusted?: boolean) {
  const text = alertIn(answer);
  const by = { author: 'agent', turnId: turn.id, untrusted } as const;
  const hasSaved = workspace.database.get('SELECT 1 FROM changes WHERE turn_id = ?', turn.id);
  if (text && !hasSaved) saveNote(workspace, `Reflection: ${text}`, by);
  const hasProposed = turn.parts.some((part) => part.type === 'tool' && part.status === 'proposed');
  return text || hasSaved || hasProposed ? { outcome: 'noted' as const, text } : undefined;
}

export async function perform(
  host: Host,
  workspace: Workspace,
  run: BackgroundRun,
  { signal, onStart }: { signal?: AbortSignal; onStart: (sessionKey: string) => void },
): Promise<Ending> {
  const { id } = workspace.agent;
  const filter = alertFilter(workspace, run);
  const told = run === 'boot' ? [] : recentAlerts(workspace).slice(0, MAX_RECALLED);
  const { status, text, failure, needsOwner, sessionKey, turn } = await runUnattended(host, id, {
    kind: run,
    ownersTask: taskOf(workspace, run),
    text: openingWords(
      run,
      told.map((each) => each.text),
    ),
    untrusted: told.some((each) => each.untrusted) || undefined,
    attendant: ownerChat(host) ? 'channel' : 'window',
    signal,
    onStart,
    adaptTools: ({ message, ...others }) => ({
      ...others,
      ...(message && { message: filtered(message, filter) }),
    }),
  });
  if (failure) {
    const outcome = failure.code === 'over_budget' ? 'skipped' : 'failed';
    return { outcome, text: failure.message, needsOwner, sessionKey };
  }
  if (status !== 'done' || !turn) return { outcome: 'stopped', text: '', sessionKey };

  const { untrusted } = findTurn(host.agentDatabase(id), turn.id) ?? {};
  // After a message, the answer is only a remark on having sent it.
  if (run === 'heartbeat' && filter.outcome() === 'quiet')
    await filter.pass(text, untrusted, (alert) =>
      deliver(host, id, { from: kindNames[run], text: alert, turnId: turn.id }),
    );
  const thoughts = run === 'reflection' ? keepThoughts(workspace, turn, text, untrusted) : undefined;
  return { outcome: filter.outcome(), text: filter.sent.join('\n'), ...thoughts, sessionKey };
}
