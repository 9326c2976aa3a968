import type { SkippedFile } from '../../contract/backup.ts';
import { describeCarried } from '../../contract/moving.ts';
import { agentCommand, agentOption, commandNamed, jsonOption, type Cli } from '../cli.ts';
import { report } from '../output.ts';

const describeLeftOut = (leftOut: SkippedFile[]) =>
  leftOut.length > 0 ? ['Left out:', ...leftOut.map(({ path, reason }) => `  ${path}: ${reason}`)] : [];

export function addMovingCommands(cli: Cli): void {
  const { call } = cli;
  agentCommand(
    commandNamed(cli, 'backup'),
    'export',
    'pack the workspace and its history into a .tar.gz, without secrets',
  )
    .argument('<file>', 'the file to write, or a folder to put it in')
    .option('--conversations', 'add the conversations')
    .option('--config', 'add the settings')
    .option('--replace', 'replace the file if it exists')
    .action(async (file, { agent, json, ...options }) =>
      report({ json }, await call('moving.export', { agentId: agent, file, ...options }), (result) =>
        [`Exported ${describeCarried(result)} to ${result.file}`, ...describeLeftOut(result.leftOut)].join(
          '\n',
        ),
      ),
    );
  commandNamed(cli, 'backup')
    .command('restore')
    .description('bring an agent back; it overwrites no work')
    .argument(
      '<source>',
      "an export, a workspace's folder or a .tar.gz of it, a git address or a repository's folder",
    )
    .option('--to <folder>', 'restore into this new folder, and use it as the workspace from now on')
    .option('--token-stdin', "read the repository's access token from standard input")
    .option('--token-variable <name>', 'take that token from this variable')
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(async (source, options) => {
      const token = options.tokenStdin
        ? await (await import('../ask.ts')).askSecret('The access token')
        : options.tokenVariable && `\${${options.tokenVariable}}`;
      report(
        options,
        await call('moving.restore', { agentId: options.agent, source, to: options.to, token }),
        (result) =>
          [
            `Restored ${describeCarried(result)} to ${result.workspace}`,
            ...(result.earlierWorkspace
              ? [`The agent lives there now. ${result.earlierWorkspace} is untouched.`]
              : []),
            ...(result.remote ? [`It stays connected to ${result.remote}`] : []),
            ...(result.settings.length > 0 ? [`Settings added: ${result.settings.join(', ')}`] : []),
            ...describeLeftOut(result.leftOut),
          ].join('\n'),
      );
    });
}
