import { jsonOption, type Cli } from '../cli.ts';
import { report, table } from '../output.ts';

export function addAgentCommands({ program, call }: Cli): void {
  const agents = program.command('agents').description('your agents');
  agents
    .command('list')
    .description('list them, with their workspaces')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('agents.list', {}), (result) =>
        table(
          result.agents.map(({ id, workspace, isDefault }) => [id, workspace, isDefault ? '(default)' : '']),
        ),
      ),
    );
  agents
    .command('add')
    .description('add one, with a workspace of its own')
    .argument('<id>', 'such as "work"')
    .option('--workspace <folder>', 'its folder')
    .option('--model <provider/model>', 'its model, if not the default one')
    .addOption(jsonOption())
    .action(async (id, { json, ...given }) => {
      const added = await call('agents.add', { id, ...given });
      report(
        { json },
        added,
        () =>
          `Agent "${added.id}" is in ${added.workspace}. Meet it with "apus onboard --agent ${added.id}".`,
      );
    });
  agents
    .command('remove')
    .description('take one out of the config; no file is deleted')
    .argument('<id>')
    .addOption(jsonOption())
    .action(async (id, options) =>
      report(
        options,
        await call('agents.remove', { id }),
        ({ workspace }) => `Agent "${id}" is removed. Its files are still in ${workspace}`,
      ),
    );
}
