// Each group of commands, under its heading in the help, with the first words that it serves.
import type { Cli } from './cli.ts';

type Group = [words: string, load: () => Promise<(cli: Cli) => void>];

const sections: Record<string, Group[]> = {
  'Start here': [
    ['onboard setup configure', async () => (await import('./commands/set-up.ts')).addSetUpCommands],
    ['migrate', async () => (await import('./commands/migrate.ts')).addMigrateCommands],
    ['agent chat', async () => (await import('./commands/chat.ts')).addChatCommand],
    ['sessions', async () => (await import('./commands/sessions.ts')).addSessionCommands],
    ['dashboard', async () => (await import('./commands/dashboard.ts')).addDashboardCommand],
  ],
  'What your agent knows': [
    ['files identity', async () => (await import('./commands/files.ts')).addFileCommands],
    ['memory', async () => (await import('./commands/memory.ts')).addMemoryCommands],
    ['memory', async () => (await import('./commands/meaning.ts')).addMeaningCommands],
    ['memory', async () => (await import('./commands/facts.ts')).addFactCommands],
    ['skills', async () => (await import('./commands/skills.ts')).addSkillCommands],
    ['context allow trust personas', async () => (await import('./commands/context.ts')).addContextCommands],
  ],
  'Work while you are away': [
    ['cron', async () => (await import('./commands/jobs.ts')).addJobCommands],
    ['background', async () => (await import('./commands/background.ts')).addBackgroundCommands],
    ['spend', async () => (await import('./commands/spend.ts')).addSpendCommands],
    ['telegram pairing', async () => (await import('./commands/channels.ts')).addChannelCommands],
  ],
  'Undo, review and backup': [
    ['history undo review', async () => (await import('./commands/history.ts')).addHistoryCommands],
    ['approvals', async () => (await import('./commands/approvals.ts')).addApprovalCommands],
    ['backup', async () => (await import('./commands/backup.ts')).addBackupCommands],
    ['backup', async () => (await import('./commands/leaks.ts')).addLeakCommands],
    ['backup', async () => (await import('./commands/moving.ts')).addMovingCommands],
  ],
  Settings: [
    ['agents', async () => (await import('./commands/agents.ts')).addAgentCommands],
    ['models', async () => (await import('./commands/models.ts')).addModelCommands],
    ['mcp web-search', async () => (await import('./commands/mcp.ts')).addMcpCommands],
    ['config secrets', async () => (await import('./commands/settings.ts')).addSettingCommands],
  ],
  Upkeep: [
    ['doctor', async () => (await import('./commands/doctor.ts')).addDoctorCommand],
    ['gateway', async () => (await import('./commands/gateway.ts')).addGatewayCommands],
    ['gateway', async () => (await import('./commands/service.ts')).addServiceCommands],
    ['logs', async () => (await import('./commands/logs.ts')).addLogsCommand],
  ],
};

/** Loads only what the word needs, so that a command starts quickly. Help and mistakes need them all. */
export async function addCommands(cli: Cli, firstWord = ''): Promise<void> {
  const all = Object.entries(sections).flatMap(([heading, groups]) =>
    groups.map(([words, load]) => ({ heading, words, load })),
  );
  const serving = all.filter(({ words }) => words.split(' ').includes(firstWord));
  for (const { heading, load } of serving.length > 0 ? serving : all) {
    cli.program.commandsGroup(`${heading}:`);
    (await load())(cli);
  }
}
