import { counted } from '../../contract/counts.ts';
import { ApusError } from '../../contract/error.ts';
import type { Output } from '../../contract/procedures.ts';
import { agentCommand, wholeNumber, type Cli } from '../cli.ts';
import { remark, report, say, shortTime } from '../output.ts';
import { indexMeaning } from './meaning.ts';

const MAX_NAMED = 5;

function describeResults({ results }: Output<'memory.search'>): string {
  const described = results.map(({ path, line, text, conversation }) => {
    const place = conversation ? `${path}, ${shortTime(conversation.at)}` : `${path}:${line}`;
    return `${place}${conversation?.untrusted ? ' (had read outside text)' : ''}\n  ${text}`;
  });
  return described.join('\n') || 'Nothing found. Try other words.';
}

function describeIndex({ files, turns, read, skipped }: Output<'memory.index'>): string {
  const ready = `Keyword search is ready: ${counted(files, 'file')} (${read} read now) and ${counted(turns, 'message')}.`;
  if (skipped.length === 0) return ready;
  const more = skipped.length > MAX_NAMED ? ` and ${skipped.length - MAX_NAMED} more` : '';
  return `${ready}\nNothing to search (empty, not text, unreadable or over 8 MiB) in ${skipped.slice(0, MAX_NAMED).join(', ')}${more}.`;
}

export function addMemoryCommands(cli: Cli): void {
  const memory = cli.program.command('memory').description('what the agent remembers');
  agentCommand(memory, 'search', 'find things in its notes, facts and your past conversations')
    .argument('<query...>', 'words or a question')
    // A query may begin with a dash.
    .allowUnknownOption()
    .option('--limit <count>', 'how many results (default: 10)', wholeNumber)
    .action(async (words, { agent: agentId, limit, json }) => {
      const mistyped = words.slice(1).find((word) => /^--[a-z]+(=|$)/.test(word));
      if (mistyped)
        throw new ApusError(
          'invalid_input',
          `There is no option ${mistyped}. To search for it, put the whole query in quotes.`,
        );
      const answer = await cli.call('memory.search', { agentId, query: words.join(' '), limit });
      report({ json }, answer, describeResults);
      if (answer.note && !json) remark(answer.note);
    });
  agentCommand(memory, 'index', 'get search ready now, and download the model that searches by meaning')
    .option('--rebuild', 'empty the index and read everything again')
    .option('--meaning', 'switch search by meaning on, even if you had switched it off')
    .option('--no-meaning', 'keywords only, this time')
    .action(async ({ rebuild, ...options }) => {
      const keywords = await cli.call('memory.index', { agentId: options.agent, rebuild });
      if (!options.json) say(describeIndex(keywords));
      const meaning = await indexMeaning(cli, options);
      if (options.json) report(options, { ...keywords, meaning }, describeIndex);
    });
}
