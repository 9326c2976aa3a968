import { Option } from '@commander-js/extra-typings';
import { whyUnfinished } from '../../contract/chat-words.ts';
import { ApusError } from '../../contract/error.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import { readAttachment } from '../attach.ts';
import { agentOption, jsonOption, type Cli } from '../cli.ts';
import { report } from '../output.ts';
import { sendMessage } from '../talk.ts';
import { chat } from '../terminal-chat.ts';
import { describeTurn, wishesIn } from './sessions.ts';

export function addChatCommand(cli: Cli): void {
  const { program, call } = cli;
  program
    .command('agent')
    .alias('chat')
    .description('send your agent a message, or with none, chat')
    .argument('[words...]', 'the message, in place of -m')
    .option('-m, --message <text>', 'the message')
    .option('--attach <file...>', 'images or PDFs to send with it')
    .option('--session <key>', 'the conversation', 'main')
    .option('--cwd <folder>', 'where its tools work; with --session, that conversation keeps it')
    .option(
      '--model <provider/model>',
      'the model that this conversation keeps; "default" is the agent\'s own',
    )
    .option('--persona <name>', 'the persona that this conversation keeps; or "none", or "default"')
    .addOption(new Option('--retry', 'try the last message again').conflicts('attach'))
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(async (words, options, command) => {
      if (words.length > 0 && options.message !== undefined)
        throw new ApusError('invalid_input', 'Put the whole message in quotes: -m "like this".');
      // One letter from another command, whose words are not for the model.
      if (/^(list|add|remove)$/.test(words[0] ?? ''))
        throw new ApusError(
          'invalid_input',
          `Did you mean "apus agents ${words[0]}"? To send that as a message, use -m.`,
        );
      const attachments = options.attach?.map(readAttachment);
      const cwd = options.cwd && resolveUserPath(options.cwd);
      const conversation = { agentId: options.agent, sessionKey: options.session, cwd };
      // The usual conversation is shared by every script and the window, so one run does not move it.
      if (cwd && command.getOptionValueSource('session') === 'cli')
        await call('sessions.setFolder', { ...conversation, folder: cwd });
      if (options.model ?? options.persona)
        await call('sessions.choose', { ...conversation, ...wishesIn(options) });
      const last = options.retry && (await call('sessions.get', { ...conversation, limit: 1 })).turns[0];
      const text = words.length > 0 ? words.join(' ') : (options.message ?? last?.text);
      if (text === undefined) return chat(cli, conversation, attachments);
      const sending = { ...conversation, retryOf: last?.id };
      const turn = await sendMessage(cli, sending, text, {
        quiet: options.json,
        attachments,
      });
      if (options.json) report(options, turn, describeTurn);
      const problem = whyUnfinished(turn);
      if (problem) throw new ApusError('model_failed', problem);
    });
}
