import { Command } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { callerOf } from '../api/dispatch.ts';
import { createHost } from '../api/host.ts';
import { toFailure } from '../contract/error.ts';
import { errorCode } from '../platform/files.ts';
import { addAgentCommands } from './commands/agents.ts';
import { addApprovalCommands } from './commands/approvals.ts';
import { addBackgroundCommands } from './commands/background.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addChannelCommands } from './commands/channels.ts';
import { addChatCommands } from './commands/chat.ts';
import { addContextCommands } from './commands/context.ts';
import { addDashboardCommand } from './commands/dashboard.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addFactCommands } from './commands/facts.ts';
import { addGatewayCommands } from './commands/gateway.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addJobCommands } from './commands/jobs.ts';
import { addLeakCommands } from './commands/leaks.ts';
import { addLogsCommand } from './commands/logs.ts';
import { addMcpCommands } from './commands/mcp.ts';
import { addMeaningCommands } from './commands/meaning.ts';
import { addMemoryCommands } from './commands/memory.ts';
import { addMigrateCommands } from './commands/migrate.ts';
import { addModelCommands } from './commands/models.ts';
import { addMovingCommands } from './commands/moving.ts';
import { addServiceCommands } from './commands/service.ts';
import { addSetUpCommands } from './commands/set-up.ts';
import { addSettingCommands } from './commands/settings.ts';
import { addSkillCommands } from './commands/skills.ts';
import { addSpendCommands } from './commands/spend.ts';
import { controlGateway } from './gateway-control.ts';
import { harmless } from './output.ts';

const commandGroups = [
  addSetUpCommands,
  addChatCommands,
  addContextCommands,
  addHistoryCommands,
  addApprovalCommands,
  addSkillCommands,
  addMemoryCommands,
  addMeaningCommands,
  addFactCommands,
  addJobCommands,
  addBackgroundCommands,
  addSpendCommands,
  addChannelCommands,
  addMigrateCommands,
  addBackupCommands,
  addLeakCommands,
  addMovingCommands,
  addDoctorCommand,
  addGatewayCommands,
  addServiceCommands,
  addLogsCommand,
  addDashboardCommand,
  addAgentCommands,
  addMcpCommands,
  addModelCommands,
  addSettingCommands,
];

export async function runProgram(): Promise<void> {
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', (error) => errorCode(error) === 'EPIPE' || process.exit(1));
  const host = createHost(controlGateway);
  const program = new Command('apus')
    .description('A personal AI agent whose mind is a folder of Markdown.')
    .version(version);
  for (const addCommands of commandGroups) addCommands({ program, host, call: callerOf(host) });
  try {
    // The installed command is Electron run as Node, which commander would take for an Electron app.
    await program.parseAsync(process.argv, { from: 'node' });
  } catch (error) {
    console.error(harmless(toFailure(error).message));
    process.exitCode = 1;
  } finally {
    await host.close();
  }
}
