// Each group of commands, in the order of the help, with the first words that it serves.
import type { Cli } from './cli.ts';

const groups: [words: string, load: () => Promise<(cli: Cli) => void>][] = [
  ['onboard setup configure', async () => (await import('./commands/set-up.ts')).addSetUpCommands],
  ['agent sessions', async () => (await import('./commands/chat.ts')).addChatCommands],
  ['context allow trust personas', async () => (await import('./commands/context.ts')).addContextCommands],
  ['files identity', async () => (await import('./commands/files.ts')).addFileCommands],
  ['history undo review', async () => (await import('./commands/history.ts')).addHistoryCommands],
  ['approvals', async () => (await import('./commands/approvals.ts')).addApprovalCommands],
  ['skills', async () => (await import('./commands/skills.ts')).addSkillCommands],
  ['memory', async () => (await import('./commands/memory.ts')).addMemoryCommands],
  ['memory', async () => (await import('./commands/meaning.ts')).addMeaningCommands],
  ['memory', async () => (await import('./commands/facts.ts')).addFactCommands],
  ['cron', async () => (await import('./commands/jobs.ts')).addJobCommands],
  ['background', async () => (await import('./commands/background.ts')).addBackgroundCommands],
  ['spend', async () => (await import('./commands/spend.ts')).addSpendCommands],
  ['telegram pairing', async () => (await import('./commands/channels.ts')).addChannelCommands],
  ['migrate', async () => (await import('./commands/migrate.ts')).addMigrateCommands],
  ['backup', async () => (await import('./commands/backup.ts')).addBackupCommands],
  ['backup', async () => (await import('./commands/leaks.ts')).addLeakCommands],
  ['backup', async () => (await import('./commands/moving.ts')).addMovingCommands],
  ['doctor', async () => (await import('./commands/doctor.ts')).addDoctorCommand],
  ['gateway', async () => (await import('./commands/gateway.ts')).addGatewayCommands],
  ['gateway', async () => (await import('./commands/service.ts')).addServiceCommands],
  ['logs', async () => (await import('./commands/logs.ts')).addLogsCommand],
  ['dashboard', async () => (await import('./commands/dashboard.ts')).addDashboardCommand],
  ['agents', async () => (await import('./commands/agents.ts')).addAgentCommands],
  ['mcp web', async () => (await import('./commands/mcp.ts')).addMcpCommands],
  ['models', async () => (await import('./commands/models.ts')).addModelCommands],
  ['config secrets', async () => (await import('./commands/settings.ts')).addSettingCommands],
];

/** Loads only what the word needs, so that a command starts quickly. Help and mistakes need them all. */
export function loadCommandGroups(firstWord = '') {
  const serving = groups.filter(([words]) => words.split(' ').includes(firstWord));
  return Promise.all((serving.length > 0 ? serving : groups).map(([, load]) => load()));
}
