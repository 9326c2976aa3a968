import { agentCommand, agentOption, jsonOption, wholeNumber, type Cli } from '../cli.ts';
import { report, shortTime, table } from '../output.ts';

export function addApprovalCommands({ program, call }: Cli): void {
  const approvals = program.command('approvals').description('what you have allowed your agent for good');
  approvals
    .command('list')
    .description('list it, and say whether the sandbox works')
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(async (options) => {
      const about = { agentId: options.agent };
      const result = { ...(await call('approvals.list', about)), ...(await call('safety.get', about)) };
      report(options, result, ({ grants, sandbox, mode, workspaceAccess, restrictToWorkspace }) => {
        const commands = {
          all: 'Commands run in it without asking.',
          'non-main': 'Commands in your own chats ask first and run outside it; others run in it.',
          off: 'It is switched off, so every command asks first.',
        };
        const rows = grants.map(({ id, at, audience, allows }) => [
          String(id),
          shortTime(at),
          audience,
          allows,
        ]);
        return [
          sandbox.works ? `${sandbox.message} ${commands[mode]}` : sandbox.message,
          restrictToWorkspace
            ? 'File tools stay in the workspace and the folder that you choose.'
            : "File tools can reach any of your files, except Apus's own.",
          ...(workspaceAccess === 'rw' ? [] : ['Sandboxed tools work in a copy of the workspace.']),
          '',
          table(rows) || 'Nothing is allowed for good.',
        ].join('\n');
      });
    });
  agentCommand(approvals, 'revoke', 'take one back, so that your agent has to ask again')
    .argument('<id>', 'its number in the list', wholeNumber)
    .action(async (id, options) => {
      await call('approvals.revoke', { agentId: options.agent, id });
      report(options, { revoked: id }, () => 'Taken back. Your agent will ask next time.');
    });
}
