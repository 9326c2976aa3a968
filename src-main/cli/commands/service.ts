import { REFERENCES } from '../../config/plain-secrets.ts';
import { isStored } from '../../platform/secrets.ts';
import { commandNamed, jsonOption, type Cli } from '../cli.ts';
import { report } from '../output.ts';

/** The keys that only this shell has, and that a service would therefore lack. */
function keysOfThisShell({ host }: Cli): string[] {
  const named = [...JSON.stringify(host.config()).matchAll(REFERENCES)].map(([, name = '']) => name);
  return [...new Set([...named, 'APUS_GATEWAY_TOKEN'])].filter(
    (name) => process.env[name] && !isStored(host.paths, name),
  );
}

async function install(cli: Cli) {
  const missingKeys = keysOfThisShell(cli);
  const { installService } = await import('../../gateway/service/service.ts');
  const installed = await installService(cli.host.paths);
  const gateway = await cli.call(installed.problem ? 'gateway.status' : 'gateway.start', {});
  return { ...installed, missingKeys, gateway };
}

const describeInstall = ({ file, problem, advice, missingKeys }: Awaited<ReturnType<typeof install>>) =>
  [
    `Wrote ${file}.`,
    problem ? `It could not be switched on here: ${problem}` : 'The gateway now starts when you log in.',
    missingKeys.length > 0 &&
      `The service does not get ${missingKeys.join(' or ')} from this shell. Put keys in the keychain with "apus secrets set", or in the service's own environment.`,
    advice,
  ]
    .filter(Boolean)
    .join('\n');

export function addServiceCommands(cli: Cli): void {
  const gateway = commandNamed(cli, 'gateway');
  gateway
    .command('install')
    .description('make it a systemd or launchd user service')
    .addOption(jsonOption())
    .action(async (options) => report(options, await install(cli), describeInstall));
  gateway
    .command('uninstall')
    .description('stop that service and remove it')
    .addOption(jsonOption())
    .action(async (options) => {
      const { uninstallService } = await import('../../gateway/service/service.ts');
      const file = (await uninstallService(cli.host.paths)) ?? null;
      report(options, { file }, () => (file ? `Removed ${file}.` : 'No service is installed.'));
    });
}
