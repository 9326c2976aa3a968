import { ApusError } from '../../contract/error.ts';
import { hasScreen } from '../../platform/screen.ts';
import { jsonOption, type Cli } from '../cli.ts';
import { runningGateway } from '../gateway-control.ts';
import { report } from '../output.ts';

function describe({ url }: { url: string }): string {
  const { port } = new URL(url);
  return `${url}
This link signs one browser in, within ten minutes.
From another computer, first run there: ssh -N -L ${port}:127.0.0.1:${port} <this computer>`;
}

export function addDashboardCommand({ program, host, call }: Cli): void {
  program
    .command('dashboard')
    .description('open Apus in a browser, starting the gateway if need be')
    .option('--no-open', 'only print the link')
    .addOption(jsonOption())
    .action(async (options) => {
      const { url: address } = await call('gateway.start', {});
      const code = await (await runningGateway(host.paths))?.signInCode();
      if (!code)
        throw new ApusError('gateway_failed', `The gateway has stopped. See ${host.paths.gatewayLog}.`);
      const url = `${address}/#sign-in=${code}`;
      report(options, { url }, describe);
      if (options.open && !options.json && hasScreen()) await (await import('open')).default(url);
    });
}
