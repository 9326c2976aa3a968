import JSON5 from 'json5';
import { toFailure } from '../../contract/error.ts';
import { explained, replaceFile } from '../../platform/files.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import { jsonOption, type Cli } from '../cli.ts';
import { report, say } from '../output.ts';

/** Numbers, booleans, lists and objects are written as JSON5; anything else is text. */
function parseValue(typed: string): unknown {
  try {
    return JSON5.parse(typed);
  } catch {
    return typed;
  }
}

export function addSettingCommands({ program, call }: Cli): void {
  const config = program.command('config').description('read and change the settings in apus.json');
  config
    .command('get')
    .description('print the value in force')
    .argument('<key>', 'such as gateway.port')
    .addOption(jsonOption())
    .action(async (key, options) => {
      const { value } = await call('config.get', { key });
      report(options, value, () => (typeof value === 'string' ? value : JSON.stringify(value, null, 2)));
    });
  config
    .command('set')
    .description('change one value, and keep the rest of the file as it is')
    .argument('<key>', 'such as gateway.port')
    .argument('<value>', 'text, or JSON5 such as 30, true or ["a"]')
    .addOption(jsonOption())
    .action(async (key, value, options) => {
      const parsed = parseValue(value);
      const { warning } = await call('config.set', { key, value: parsed }).catch((error: unknown) => {
        // A folder or a persona may well be called 2026.
        if (typeof parsed === 'object' || !toFailure(error).message.includes('expected string')) throw error;
        return call('config.set', { key, value });
      });
      report(options, { key, warning }, () => (warning ? `Written, but ${warning}` : `${key} is set.`));
    });
  config
    .command('unset')
    .description('take one value out, so that its default applies')
    .argument('<key>', 'such as gateway.port')
    .addOption(jsonOption())
    .action(async (key, options) => {
      await call('config.unset', { key });
      report(options, { key }, () => `${key} is not set now.`);
    });
  config
    .command('schema')
    .description('print the JSON Schema of apus.json')
    .option('-o, --out <file>', 'write it to a file')
    .addOption(jsonOption())
    .action(async ({ out }) => {
      const text = JSON.stringify((await call('config.schema', {})).schema, null, 2);
      if (out === undefined) return say(text);
      explained('save', out, () => replaceFile(resolveUserPath(out), `${text}\n`));
      say(`The schema is in ${out}.`);
    });

  const secrets = program
    .command('secrets')
    .description('keys in the keychain, which the config names as ${NAME}');
  secrets
    .command('set')
    .description('store one, typed or from standard input')
    .argument('<name>')
    .addOption(jsonOption())
    .action(async (name, options) => {
      const value = await (await import('../ask.ts')).askSecret(`The value of ${name}`);
      await call('secrets.set', { name, value });
      report(options, { name }, () => `${name} is in the keychain. In the config, write "\${${name}}".`);
    });
  secrets
    .command('list')
    .description('list their names')
    .addOption(jsonOption())
    .action(async (options) =>
      report(
        options,
        await call('secrets.list', {}),
        ({ names }) => names.join('\n') || 'No keys are stored.',
      ),
    );
  secrets
    .command('remove')
    .description('delete one')
    .argument('<name>')
    .addOption(jsonOption())
    .action(async (name, options) => {
      await call('secrets.remove', { name });
      report(options, { name }, () => `${name} is removed.`);
    });
}
