import { Option } from '@commander-js/extra-typings';
import { counted } from '../../contract/counts.ts';
import { ApusError } from '../../contract/error.ts';
import { describeOutsideEdit, FLAG_MEANING, UNDO_LIMITS } from '../../contract/history-words.ts';
import { author, type Change, type FileDiff, type Review } from '../../contract/history.ts';
import { agentCommand, agentOption, jsonOption, wholeNumber, type Cli } from '../cli.ts';
import { report, shortTime, table } from '../output.ts';

function describeChanges(changes: Change[]): string {
  const rows = changes.map(({ id, at, author, kind, path, turnId, flagged }) => [
    ...[String(id), shortTime(at), author, kind, path],
    ...[turnId ? `turn ${turnId}` : '', flagged ? 'flagged' : ''],
  ]);
  return table(rows) + (changes.some(({ flagged }) => flagged) ? `\n\nflagged: ${FLAG_MEANING}` : '');
}

const describeDiff = ({ path, note, patch }: FileDiff) =>
  [`--- ${path}`, note, patch].filter(Boolean).join('\n');

function describeReview({ mode, outsideEdits, proposals }: Review): string {
  const effect = mode === 'enforce' ? 'No turn runs until you answer.' : 'This is in effect now.';
  const edits = outsideEdits.map((edit) => [
    `Change ${edit.id}. ${describeOutsideEdit(edit)} ${effect}`,
    ...edit.files.map(describeDiff),
    `Answer with "apus review accept ${edit.id}" or "apus review restore ${edit.id}".`,
  ]);
  const proposed = proposals.map(({ id, reason, flagged, files }) => [
    `Proposal ${id}. ${reason}${flagged ? ` ${FLAG_MEANING}` : ''}`,
    ...files.map(describeDiff),
    `Answer with "apus review approve ${id}" or "apus review reject ${id}".`,
  ]);
  return [...edits, ...proposed].map((lines) => lines.join('\n')).join('\n\n') || NOTHING_WAITS;
}

const NOTHING_WAITS = 'Nothing waits for you.';

const verdicts = [
  {
    name: 'approve',
    alias: 'accept',
    done: 'Accepted',
    what: "apply the agent's proposal, or keep an outside edit",
  },
  {
    name: 'reject',
    alias: 'restore',
    done: 'Rejected',
    what: 'drop the proposal, or put the file back as it was',
  },
];

export function addHistoryCommands({ program, call }: Cli): void {
  agentCommand(program, 'history', 'list changes to the workspace and who made them, newest first')
    .argument('[path]', 'one file only')
    .option('--limit <count>', 'how many', wholeNumber)
    .option('--turn <id>', 'one turn of the agent only')
    .option('--diff <id>', 'show what one change did', wholeNumber)
    .option('--search <text>', 'files with this in their path only')
    .addOption(new Option('--author <who>', 'changes by one author only').choices(author.options))
    .option('--restore <id>', 'put the file back as that change left it', wholeNumber)
    .action(async (path, { agent: agentId, turn: turnId, diff: id, restore, json, ...filter }) => {
      if (restore !== undefined) {
        const restored = await call('history.restore', { agentId, id: restore });
        return report(
          { json },
          restored,
          ({ changes }) => describeChanges(changes) || 'It is that way already.',
        );
      }
      if (id !== undefined) {
        return report({ json }, await call('history.diff', { agentId, id }), describeDiff);
      }
      report(
        { json },
        await call('history.list', { agentId, path, turnId, ...filter }),
        ({ changes }) => describeChanges(changes) || 'No changes yet.',
      );
    });

  agentCommand(program, 'undo', 'take back one change or a whole turn, and keep the changes made since')
    .argument('[id]', 'from "apus history"', wholeNumber)
    .option('--turn <id>', 'all that one turn of the agent changed')
    .addHelpText('after', `\n${UNDO_LIMITS}`)
    .action(async (id, { agent: agentId, turn: turnId, json }) => {
      const undo = () => {
        if (id !== undefined && turnId === undefined) return call('history.undo', { agentId, id });
        if (id === undefined && turnId !== undefined) return call('history.undoTurn', { agentId, turnId });
        throw new ApusError(
          'invalid_input',
          'Give either the id of a change or --turn ID. "apus history" lists both.',
        );
      };
      report({ json }, await undo(), ({ changes }) => describeChanges(changes) || 'It is undone already.');
    });

  const review = program
    .command('review')
    .description("the agent's proposals and outside edits that wait for you");
  agentCommand(review, 'approvals', 'show the questions that running turns wait on').action(async (options) =>
    report(
      options,
      await call('waiting.approvals', { agentId: options.agent }),
      ({ approvals }) =>
        approvals
          .map(({ title, approval }) => `In "${title}": ${approval.question}\n${approval.detail}`)
          .join('\n\n') || 'No turn waits for an answer.',
    ),
  );
  review
    .command('list')
    .description('show them')
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('review.list', { agentId: options.agent }), describeReview),
    );
  for (const { name, alias, done, what } of verdicts) {
    review
      .command(name)
      .alias(alias)
      .description(what)
      .argument('[id]', 'from "apus review"', wholeNumber)
      .option('--all', 'every proposal and outside edit that waits')
      .addOption(agentOption())
      .addOption(jsonOption())
      .action(async (id, { agent: agentId, all = false, json }) => {
        if (all === (id !== undefined)) {
          throw new ApusError('invalid_input', 'Give either an id from "apus review" or --all.');
        }
        const waiting = id === undefined ? (await call('review.list', { agentId })).changes : [{ id }];
        const ids = [...new Set(waiting.map((each) => each.id))];
        const result = await call('review.decideMany', { agentId, ids, approve: name === 'approve' });
        const summary = ids.length > 0 ? `${done} ${counted(ids.length, 'change')}.` : NOTHING_WAITS;
        report({ json }, result, ({ changes }) => `${summary}\n${describeChanges(changes)}`.trim());
      });
  }
}
