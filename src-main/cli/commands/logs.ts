import { jsonOption, wholeNumber, type Cli } from '../cli.ts';
import { remark, report } from '../output.ts';

export function addLogsCommand({ program, call }: Cli): void {
  program
    .command('logs')
    .description("show the end of the gateway's log, with keys hidden")
    .option('-n, --limit <lines>', 'how many lines (default: 200)', wholeNumber)
    .addOption(jsonOption())
    .action(async (options) => {
      const log = await call('logs.read', { limit: options.limit });
      if (log.hasEarlier && !options.json) remark(`There are earlier lines in ${log.path}`);
      report(options, log, ({ lines }) => lines.join('\n') || 'Nothing has been logged yet.');
    });
}
