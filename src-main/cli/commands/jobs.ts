import { Option } from '@commander-js/extra-typings';
import { agentCommand, wholeNumber, type Cli } from '../cli.ts';

// Only the commands are declared here, so that no other command pays for what they do.
const actions = () => import('../job-actions.ts');

const withJobOptions = (command: ReturnType<typeof agentCommand>) =>
  command
    .option('--name <name>', 'what to call it')
    .option('-m, --message <text>', 'what the agent should do')
    .addOption(
      new Option('--cron <expr>', 'a cron expression, such as "30 7 * * 1-5"').conflicts(['every', 'at']),
    )
    .addOption(
      new Option('--every <seconds>', 'an interval: seconds, or "30m", "2h", "1d"').conflicts(['at', 'tz']),
    )
    .option('--at <time>', 'once: "2030-01-15 17:00", "17:00", "tomorrow 9am" or "in 20 minutes"')
    .option('--tz <zone>', "a zone such as Europe/Lisbon, if not the user's")
    .option('--deliver', 'send the result: to you, unless --channel or --to says otherwise')
    .option('--no-deliver', 'only keep the result in the history')
    .option('--channel <name>', 'app or telegram')
    .option('--to <id>', "a chat on that channel, if not the owner's")
    .addOption(
      new Option('--missed <rule>', 'after a missed run; the default is catch-up').choices([
        'catch-up',
        'skip',
      ] as const),
    )
    .addOption(
      new Option('--grace <seconds>', 'make up a missed run only within this time, such as "2h"').conflicts(
        'missed',
      ),
    )
    .addOption(
      new Option('--audience <name>', 'main gives it your profile and memory').choices([
        'cron',
        'main',
      ] as const),
    )
    .option('--dry-run', 'show its next runs and what it would cost, and save nothing');

export function addJobCommands(cli: Cli): void {
  const cron = cli.program.command('cron').description('jobs that the agent runs on a schedule');
  const oneJob = (name: string, description: string) =>
    agentCommand(cron, name, description).argument('<job>', 'its id or name');

  withJobOptions(agentCommand(cron, 'add', 'add a job, and turn it on here'))
    .option('--paused', 'do not turn it on yet')
    .action(async (options) => (await actions()).add(cli, options));
  agentCommand(cron, 'list', 'list them, and say why any is off').action(async (options) =>
    (await actions()).list(cli, options),
  );
  oneJob('show', 'one job, with its next runs and its cost').action(async (id, options) =>
    (await actions()).show(cli, id, options),
  );
  withJobOptions(agentCommand(cron, 'edit', 'change what is given, and keep the rest'))
    .argument('<job>', 'its id or name')
    .action(async (id, options) => (await actions()).edit(cli, id, options));
  oneJob('run', 'run it now, and print its result').action(async (id, options) =>
    (await actions()).run(cli, id, options),
  );
  agentCommand(cron, 'runs', 'each run, skip and failure, newest first')
    .argument('[job]', 'its id or name; all jobs if omitted')
    .option('--limit <count>', 'how many', wholeNumber)
    .action(async (id, options) => (await actions()).runs(cli, id, options));
  oneJob('enable', 'turn it on, on this machine').action(async (id, options) =>
    (await actions()).enable(cli, id, options),
  );
  oneJob('disable', 'pause it').action(async (id, options) => (await actions()).disable(cli, id, options));
  oneJob('remove', 'delete it; "apus undo" brings it back').action(async (id, options) =>
    (await actions()).remove(cli, id, options),
  );
}
