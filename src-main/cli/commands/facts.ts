import { counted } from '../../contract/counts.ts';
import { ApusError } from '../../contract/error.ts';
import { isClosed, originWords, stateWords } from '../../contract/fact-words.ts';
import {
  factStates,
  type Fact,
  type ListedFact,
  type Mention,
  type PlacedText,
} from '../../contract/facts.ts';
import { agentCommand, commandNamed, type Cli } from '../cli.ts';
import { remark, report, say, table } from '../output.ts';

/** More than this, or more than one fact, is not removed on a few words unless the owner says yes. */
const MAX_UNASKED = 10;

const placed = (lines: PlacedText[]) =>
  table(lines.map(({ path, line, text }) => ['', `${path}:${line}`, text]));

function noteOn({ state, origin, fits, replacesText }: ListedFact): string {
  const question = state === 'needs_review' && replacesText ? `; would replace "${replacesText}"` : '';
  return `${originWords[origin]}${question}${state === 'active' && !fits ? '; no room in the prompt' : ''}`;
}

function describeFacts({ results, unreadable }: { results: ListedFact[]; unreadable: PlacedText[] }): string {
  const groups = factStates.flatMap((state) => {
    const rows = results
      .filter((fact) => fact.state === state)
      .map((fact) => ['', fact.id, `${Math.round(fact.score * 100)}%`, `${fact.text}  (${noteOn(fact)})`]);
    return rows.length > 0 ? [`${stateWords[state]}:\n${table(rows)}`] : [];
  });
  if (groups.length === 0)
    groups.push('No facts yet. They come from what you say, or from "apus memory add".');
  if (results.some(({ state }) => state === 'needs_review'))
    groups.push('Answer with "apus memory confirm ID", "correct ID TEXT" or "reject ID".');
  if (unreadable.length > 0) groups.push(`Not understood, so not sent:\n${placed(unreadable)}`);
  return groups.join('\n\n');
}

function describeMentions({ mentions }: { mentions: Mention[] }): string {
  const { true: stating, false: loose } = Object.groupBy(mentions, ({ states }) => `${states}`);
  return [
    stating
      ? `To be forgotten:\n${placed(stating)}`
      : 'No file states that now. Old versions and conversations may.',
    ...(loose ? [`These share words with it, and stay:\n${placed(loose)}`] : []),
  ].join('\n');
}

async function checkAgreed(going: Mention[]): Promise<void> {
  if (process.stdin.isTTY && process.stdout.isTTY) {
    const { askYesNo } = await import('../ask.ts');
    if (await askYesNo('Forget for good? This cannot be undone.', false)) return;
    throw new ApusError('invalid_input', 'Nothing was forgotten.');
  }
  if (going.length > MAX_UNASKED || going.filter(({ path }) => /\/facts\.md$/i.test(path)).length > 1) {
    throw new ApusError(
      'invalid_input',
      `Nothing was forgotten: that matches ${counted(going.length, 'line')}. See them with --dry-run; then add --yes, or give more words.`,
    );
  }
}

export function addFactCommands(cli: Cli): void {
  const { call } = cli;
  const command = (name: string, description: string) =>
    agentCommand(commandNamed(cli, 'memory'), name, description);
  const aboutFact = (name: string, description: string) =>
    command(name, description).argument('<id>', 'from "apus memory list"');
  const did =
    (verb: string) =>
    ({ fact }: { fact: Fact }) =>
      `${verb} ${fact.id}: ${fact.text}`;

  command('list', 'list the facts that the agent keeps about you')
    .option('--all', 'the replaced and rejected ones too')
    .action(async (options) => {
      const { facts, unreadable } = await call('facts.list', { agentId: options.agent });
      const results = facts.filter((fact) => options.all || !isClosed(fact));
      report(options, { results, unreadable }, describeFacts);
    });
  command('add', 'tell the agent a fact')
    .argument('<text...>')
    .action(async (words, options) =>
      report(
        options,
        await call('facts.add', { agentId: options.agent, text: words.join(' ') }),
        did('Added'),
      ),
    );
  aboutFact('confirm', 'say that a fact is true').action(async (id, options) =>
    report(options, await call('facts.confirm', { agentId: options.agent, id }), did('Confirmed')),
  );
  aboutFact('correct', 'replace a fact with your own words')
    .argument('<text...>')
    .action(async (id, words, options) =>
      report(
        options,
        await call('facts.correct', { agentId: options.agent, id, text: words.join(' ') }),
        did('Now'),
      ),
    );
  aboutFact('reject', 'say that a fact is wrong, so that it is not guessed again').action(
    async (id, options) =>
      report(options, await call('facts.reject', { agentId: options.agent, id }), did('Rejected')),
  );
  command('learn', 'draw facts from your new messages now').action(async (options) =>
    report(options, await call('facts.extract', { agentId: options.agent }), ({ read, left }) =>
      read === 0
        ? 'There is no new message to read.'
        : `Read ${counted(read, 'message')}${left > 0 ? `; run it again for ${left} more` : ''}. See "apus memory list".`,
    ),
  );
  command('forget', 'remove a fact or note for good, from files, search, history and receipts')
    .argument('<what...>', "a fact's id, or words from it")
    .option('--dry-run', 'only show what would be removed')
    .option('-y, --yes', 'do not ask')
    .action(async (words, options) => {
      const request = { agentId: options.agent, what: words.join(' ') };
      const found = await call('facts.mentions', request);
      if (options.dryRun) return report(options, found, describeMentions);
      const only = found.mentions.filter(({ states }) => states);
      (options.json ? remark : say)(describeMentions(found));
      if (!options.yes) await checkAgreed(only);
      report(options, await call('facts.forget', { ...request, only }), ({ removed, remains }) =>
        [
          `Removed ${counted(removed.length, 'line')} from the files, and from search, receipts and the history of changes.`,
          ...remains.map(({ message }) => message),
          ...(remains.length === 0 ? ['No copy was found in transcripts, git history or other files.'] : []),
        ].join('\n'),
      );
    });
}
