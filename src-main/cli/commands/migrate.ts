import { Option } from '@commander-js/extra-typings';
import { products } from '../../contract/migrate.ts';
import { jsonOption, type Cli } from '../cli.ts';

export function addMigrateCommands({ program, call }: Cli): void {
  program
    .command('migrate')
    .description('bring an agent over from OpenClaw, ArgentOS, Weaver or Flowly')
    .addOption(new Option('--from <product>', 'the product, if there are several').choices(products))
    .option('--source <folder>', 'its state folder, if that is not in its usual place')
    .option('--dry-run', 'only show the plan')
    .option('--refresh', 'bring over what has changed there since; edits made here stay')
    .option('-y, --yes', 'do not ask first')
    .option('--agent <id>', 'the agent here that its main agent becomes, or is added to')
    .addOption(new Option('--undo', 'take back the last import or refresh').conflicts(['dryRun', 'refresh']))
    .addOption(jsonOption())
    .action(async (options) => (await import('../migrate.ts')).migrate(call, options));
}
