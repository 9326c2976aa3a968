import { existsSync } from 'node:fs';
import { Argument } from '@commander-js/extra-typings';
import { counted } from '../../contract/counts.ts';
import { ApusError } from '../../contract/error.ts';
import { searchService } from '../../contract/mcp.ts';
import { jsonOption, type Cli } from '../cli.ts';
import { report, table } from '../output.ts';

const collect = (value: string, earlier: string[] = []) => [...earlier, value];
const askSecret = async (message: string) => (await import('../ask.ts')).askSecret(message);

/** A name that comes with no value is asked for, which keeps a key out of the shell's history. */
async function pairs(given: string[] | undefined): Promise<Record<string, string> | undefined> {
  const values: Record<string, string> = {};
  for (const each of given ?? []) {
    const [, name = '', value] = /^([^=:]*)(?:[=:]\s*([^]*))?$/.exec(each) ?? [];
    values[name] = value ?? (await askSecret(`The value of ${name}`));
    if (!values[name]) throw new ApusError('invalid_input', `${name} has no value, so nothing was added.`);
  }
  return given && values;
}

export function addMcpCommands({ program, call }: Cli): void {
  const mcp = program.command('mcp').description('MCP servers, which give your agents more tools');
  mcp
    .command('list')
    .description('list them, without starting any')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('mcp.list', {}), ({ servers }) => {
        const rows = servers.map(({ name, target, trust, enabled }) => [
          name,
          enabled ? (trust ? 'trusted' : 'asks first') : 'off',
          target,
        ]);
        return table(rows) || 'There are none yet. Add one with "apus mcp add NAME -- COMMAND".';
      }),
    );
  mcp
    .command('add')
    .description('add one; its keys go to the keychain')
    .argument('<name>')
    .argument('<target...>', 'its address, or after "--" its command')
    .option('--env <NAME[=value]>', 'a variable for the command; with no value, you are asked', collect)
    .option('--header <Name[: value]>', 'a header for the address; with no value, you are asked', collect)
    .option('--trust', 'let its tools change things without asking')
    .addOption(jsonOption())
    .action(async (name, [first = '', ...args], options) => {
      const isAddress = /^https?:\/\//i.test(first);
      if (isAddress ? options.env || args.length > 0 : options.header)
        throw new ApusError(
          'invalid_input',
          'An address takes only --header, and a command takes arguments and --env.',
        );
      // A command that names a file in this folder has to be started in it.
      const cwd = [first, ...args].some((word) => /^[^/~]/.test(word) && existsSync(word))
        ? process.cwd()
        : undefined;
      const target = isAddress
        ? { url: first, headers: await pairs(options.header) }
        : { command: first, args, cwd, env: await pairs(options.env) };
      await call('mcp.add', { name, server: { ...target, trust: options.trust } });
      report(options, { added: name }, () => `${name} is added. "apus mcp check ${name}" tries it out.`);
    });
  mcp
    .command('check')
    .description('start one, and list its tools')
    .argument('<name>')
    .addOption(jsonOption())
    .action(async (name, options) =>
      report(options, await call('mcp.check', { name }), ({ tools }) => {
        const rows = tools.map((tool) => [tool.name, tool.asks ? 'asks first' : 'runs without asking']);
        return `${name} works, and has ${counted(tools.length, 'tool')}.\n${table(rows)}`;
      }),
    );
  mcp
    .command('remove')
    .description('remove one, and the keys that were stored for it')
    .argument('<name>')
    .addOption(jsonOption())
    .action(async (name, options) => {
      await call('mcp.remove', { name });
      report(options, { removed: name }, () => `${name} is removed.`);
    });

  program
    .command('web-search')
    .description('show or choose how your agents search the web')
    .addArgument(new Argument('[service]').choices([...searchService.options, 'off'] as const))
    .option('--url <address>', 'of your SearXNG server')
    .addOption(jsonOption())
    .action(async (service, options) => {
      if (service) {
        const apiKey = service === 'brave' || service === 'tavily' ? await askSecret('Its key') : undefined;
        await call('webSearch.set', {
          service: service === 'off' ? null : service,
          baseUrl: options.url,
          apiKey,
        });
      }
      report(options, await call('webSearch.get', {}), (now) =>
        now.service
          ? `Web search uses ${now.service === 'provider' ? "the model's provider" : now.service}.`
          : `Web search is off. Choose one of: ${searchService.options.join(', ')}.`,
      );
    });
}
