import { existsSync, writeFileSync } from 'node:fs';
import { Option } from '@commander-js/extra-typings';
import { describeCompaction, whyUnfinished } from '../../contract/chat-words.ts';
import type { Choices, Turn } from '../../contract/chat.ts';
import { ApusError } from '../../contract/error.ts';
import { explained } from '../../platform/files.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import { agentCommand, wholeNumber, type Cli } from '../cli.ts';
import { report, say, shortTime, table } from '../output.ts';
import { describeTool } from '../turn-printer.ts';

export function describeTurn(turn: Turn): string {
  const said = turn.parts.map((part) => (part.type === 'text' ? part.text : describeTool(part)));
  const problem = whyUnfinished(turn);
  return [
    ...(turn.compaction ? [`── ${describeCompaction(turn.compaction)} ──\n`] : []),
    `${shortTime(turn.at)}  turn ${turn.id}`,
    turn.from ? `[${turn.from}]` : `› ${turn.text}`,
    ...(turn.attachments ?? []).map(({ name }) => `[attached: ${name}]`),
    ...said,
    ...(problem ? [`[${problem}]`] : []),
  ].join('\n');
}

export const wishesIn = ({ model, persona }: Choices) => ({
  model: model === 'default' ? null : model,
  persona: persona === 'default' ? null : persona === 'none' ? '' : persona,
});

export function addSessionCommands({ program, call }: Cli): void {
  const sessions = program.command('sessions').description('past conversations');
  agentCommand(sessions, 'list', 'list them, newest first')
    .option('--subagents', 'include subagents, jobs and background runs')
    .option('--limit <count>', 'how many', wholeNumber)
    .action(async (options) =>
      report(
        options,
        await call('sessions.list', {
          agentId: options.agent,
          withSubagents: options.subagents,
          limit: options.limit,
        }),
        (result) =>
          table(result.sessions.map(({ key, updatedAt, title }) => [key, shortTime(updatedAt), title])) ||
          'No conversations yet.',
      ),
    );
  agentCommand(sessions, 'folder', 'show or choose the folder that its tools work in')
    .argument('<key>', 'from "apus sessions list"')
    .argument('[folder]')
    .option('--reset', 'take the choice back')
    .action(async (sessionKey, folder, options) => {
      const conversation = { agentId: options.agent, sessionKey };
      if (folder || options.reset)
        await call('sessions.setFolder', {
          ...conversation,
          folder: folder ? resolveUserPath(folder) : null,
        });
      report(options, await call('sessions.folder', conversation), (now) => now.problem ?? now.folder);
    });
  agentCommand(sessions, 'choose', 'show or choose its model and persona')
    .argument('<key>', 'from "apus sessions list"')
    .option('--model <provider/model>', '"default" is the agent\'s own')
    .option('--persona <name>', 'or "none", or "default"')
    .action(async (sessionKey, options) =>
      report(
        options,
        await call('sessions.choose', { agentId: options.agent, sessionKey, ...wishesIn(options) }),
        ({ chosen, usual }) =>
          table(
            (['model', 'persona'] as const).map((name) => [
              name,
              (chosen[name] ?? usual[name]) || 'none',
              chosen[name] === undefined ? "the agent's own" : 'chosen here',
            ]),
          ),
      ),
    );
  agentCommand(sessions, 'cancel', 'take back a message that waits for its turn')
    .argument('<key>', 'from "apus sessions list"')
    .argument('<turn>', 'from "apus sessions show"')
    .action(async (sessionKey, turnId, options) => {
      await call('chat.cancel', { agentId: options.agent, sessionKey, turnId });
      report(options, { cancelled: turnId }, () => 'The message was taken back.');
    });
  agentCommand(sessions, 'show', 'print one')
    .argument('[key]', 'from "apus sessions list"', 'main')
    .action(async (sessionKey, options) => {
      const session = await call('sessions.get', { agentId: options.agent, sessionKey, limit: 2 ** 31 });
      report(options, session, ({ turns }) => turns.map(describeTurn).join('\n\n'));
    });
  agentCommand(sessions, 'search', 'find words in them, compacted parts included')
    .argument('<words...>')
    .option('--session <key>', 'in this conversation only')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(async (words, options) => {
      const { agent: agentId, session: sessionKey, limit } = options;
      report(
        options,
        await call('sessions.search', { agentId, sessionKey, limit, query: words.join(' ') }),
        ({ results }) =>
          table(results.map((hit) => [hit.sessionKey, shortTime(hit.at), hit.text])) || 'Nothing found.',
      );
    });
  agentCommand(sessions, 'export', 'write one out, or with no key, all')
    .argument('[key]', 'from "apus sessions list"')
    .addOption(
      new Option('--format <format>', 'markdown unless the file ends in .json').choices([
        'markdown',
        'md',
        'json',
      ] as const),
    )
    .option('-o, --output <file>', 'a new file to write it to')
    .action(async (sessionKey, options) => {
      const isJson = options.format
        ? options.format === 'json'
        : (options.json ?? /\.json$/i.test(options.output ?? ''));
      const { text } = await call('sessions.export', {
        agentId: options.agent,
        sessionKey,
        format: isJson ? 'json' : 'markdown',
      });
      if (!options.output) return isJson ? void process.stdout.write(text) : say(text.trimEnd());
      const file = resolveUserPath(options.output);
      if (existsSync(file)) throw new ApusError('conflict', `${file} is there already. Choose another name.`);
      explained('save', file, () => writeFileSync(file, text, { flag: 'wx', mode: 0o600 }));
      report(options, { file }, () => `Saved ${file}.`);
    });
  agentCommand(sessions, 'rename', 'give one a title')
    .argument('<key>', 'from "apus sessions list"')
    .argument('<title>')
    .action(async (sessionKey, title, options) => {
      const renamed = await call('sessions.rename', { agentId: options.agent, sessionKey, title });
      report(options, renamed, () => `"${sessionKey}" is now called "${renamed.title}".`);
    });
  agentCommand(sessions, 'delete', 'delete one for good; what the agent saved to memory stays')
    .argument('<key>', 'from "apus sessions list"')
    .action(async (sessionKey, options) => {
      await call('sessions.delete', { agentId: options.agent, sessionKey });
      report(options, { deleted: sessionKey }, () => `Deleted "${sessionKey}".`);
    });
}
