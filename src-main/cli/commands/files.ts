import { buffer } from 'node:stream/consumers';
import { Option } from '@commander-js/extra-typings';
import type { Identity } from '../../contract/agents.ts';
import { audiences } from '../../contract/common.ts';
import type { DraftReport } from '../../contract/context.ts';
import { counted } from '../../contract/counts.ts';
import type { Output } from '../../contract/procedures.ts';
import { decodeText } from '../../platform/text.ts';
import { agentCommand, wholeNumber, type Cli } from '../cli.ts';
import { report, table } from '../output.ts';

const readInput = async () => decodeText(await buffer(process.stdin));

const describeMatches = ({ results, hasMore, tooLarge }: Output<'agents.files.search'>) =>
  [
    ...results.map(({ path, line, before, match, after }) => `${path}:${line}: ${before}${match}${after}`),
    ...(results.length === 0 ? ['No file has that text.'] : []),
    ...(hasMore ? ['There are more. Raise --limit to see them.'] : []),
    ...tooLarge.map((path) => `${path} is larger than 2 MiB, and was not searched.`),
  ].join('\n');

const describeDraft = ({ file, skill, flags, secrets, size }: DraftReport) =>
  [
    file?.reason ?? skill?.reason ?? 'It is not in the prompt.',
    ...(size ? [`It has ${size.chars} characters, of the ${size.maxChars} that it may have.`] : []),
    ...(file?.leftOut ?? []).map(({ from, to }) => `Lines ${from}-${to} are left out.`),
    ...flags.map(({ line, reason }) => `Line ${line} is blocked: it ${reason}.`),
    ...secrets.map(({ line, kind }) => `Line ${line} holds a secret (${kind}).`),
  ].join('\n');

const describeIdentity = (identity: Identity) =>
  table(Object.entries(identity).map(([field, value = '']) => [field, value])) || 'Nothing is filled in yet.';

export function addFileCommands({ program, call }: Cli): void {
  const files = program.command('files').description('list, search and change the workspace, with undo');
  agentCommand(files, 'list', 'list the files, and what each standard one is for').action(async (options) =>
    report(options, await call('agents.files.list', { agentId: options.agent }), ({ files }) =>
      table(
        files.map(({ path, purpose = '', exists }) => [
          path,
          exists ? purpose : `${purpose} (not created yet)`,
        ]),
      ),
    ),
  );
  agentCommand(files, 'show', 'print a file')
    .alias('read')
    .argument('<path>')
    .action(async (name, options) =>
      report(options, await call('agents.files.get', { agentId: options.agent, name }), ({ content }) =>
        content.replace(/\n$/, ''),
      ),
    );
  agentCommand(files, 'write', 'save standard input as a file')
    .argument('<path>')
    .option('--base <hash>', 'the version that it was edited from; a later change is merged')
    .action(async (name, options) => {
      const write = { agentId: options.agent, name, content: await readInput(), baseHash: options.base };
      report(options, await call('agents.files.set', write), (file) => `${file.name} is saved.`);
    });
  agentCommand(files, 'search', 'find exact text in every file')
    .argument('<text>')
    .option('--match-case', 'heed capitals')
    .option('--limit <count>', 'how many lines', wholeNumber)
    .action(async (query, { agent: agentId, json, ...search }) =>
      report({ json }, await call('agents.files.search', { agentId, query, ...search }), describeMatches),
    );
  agentCommand(files, 'move', 'rename or move a file or a folder')
    .argument('<path>')
    .argument('<new-path>')
    .action(async (name, to, options) =>
      report(
        options,
        await call('agents.files.move', { agentId: options.agent, name, to }),
        (moved) => `${moved.name} is now ${moved.to}.`,
      ),
    );
  agentCommand(files, 'delete', 'delete a file or a folder')
    .argument('<path>')
    .action(async (name, options) =>
      report(options, await call('agents.files.delete', { agentId: options.agent, name }), ({ changeIds }) =>
        changeIds.length === 1
          ? `Deleted. To bring it back: apus undo ${changeIds[0]}`
          : `Deleted ${counted(changeIds.length, 'file')}. "apus history" lists them, and "apus undo" brings one back.`,
      ),
    );
  agentCommand(files, 'check', 'show what of a file is cut, blocked or secret')
    .argument('<path>')
    .option('--draft', 'judge standard input as its text, and save nothing')
    .addOption(new Option('--audience <who>', 'whose prompt').choices(audiences))
    .action(async (path, { agent: agentId, json, draft, audience }) => {
      const content = draft
        ? await readInput()
        : (await call('agents.files.get', { agentId, name: path })).content;
      report({ json }, await call('context.ofDraft', { agentId, path, content, audience }), describeDraft);
    });

  agentCommand(program, 'identity', "show or change the agent's identity; an empty value clears a field")
    .option('--name <text>', 'its name')
    .option('--role <text>', 'what it is for')
    .option('--vibe <text>', 'its manner')
    .option('--emoji <emoji>', 'its emoji')
    .option('--theme <colour>', "the app's accent, such as teal or #7c5cff")
    .option('--avatar <file>', 'a picture, which is copied into the workspace')
    .action(async ({ agent: agentId, json, ...values }) => {
      if (values.avatar) {
        const { readAttachment } = await import('../attach.ts');
        const { base64 } = readAttachment(values.avatar);
        values.avatar = (await call('agents.files.addAvatar', { agentId, base64 })).name;
      }
      const identity =
        Object.keys(values).length > 0
          ? await call('agents.setIdentity', { agentId, ...values })
          : (await call('agents.status', { agentId })).identity;
      report({ json }, identity, describeIdentity);
    });
}
