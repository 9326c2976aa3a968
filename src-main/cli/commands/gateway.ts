import { ApusError } from '../../contract/error.ts';
import type { GatewayStatus } from '../../contract/gateway.ts';
import { untilThereIsRoom } from '../../platform/once-there-is-room.ts';
import type { StatePaths } from '../../platform/paths.ts';
import { jsonOption, type Cli } from '../cli.ts';
import { runningGateway } from '../gateway-control.ts';
import { remark, report, say } from '../output.ts';

const describeStatus = ({ state, url, pid }: GatewayStatus) =>
  `The gateway is ${state}${url ? ` at ${url} (process ${pid})` : ''}.`;

async function runInForeground({ root }: StatePaths): Promise<void> {
  await untilThereIsRoom(root, remark);
  const { runGateway } = await import('../../gateway/run.ts');
  const { url, paths, stopped } = await runGateway({ keeps: true });
  const token = process.env.APUS_GATEWAY_TOKEN?.trim()
    ? 'the variable APUS_GATEWAY_TOKEN'
    : paths.gatewayToken;
  say(`Apus is listening at ${url}. Ctrl+C stops it.`);
  say(`OpenAI clients can use ${url}/v1 with the model apus/main and the token in ${token}`);
  await stopped;
}

export function addGatewayCommands({ program, host, call }: Cli): void {
  async function restart() {
    // A gateway that runs on its last good config could not start again on a broken one.
    host.config();
    await call('gateway.stop', {});
    return call('gateway.start', {});
  }

  const gateway = program.command('gateway').description('the process that runs the agent');
  gateway
    .command('run')
    .description('run it here, with the watcher and the backup, until stopped')
    .action(() => runInForeground(host.paths));
  const actions = [
    ['start', 'start it in the background', () => call('gateway.start', {})],
    ['stop', 'stop it', () => call('gateway.stop', {})],
    ['restart', 'stop it and start it again', restart],
  ] as const;
  for (const [name, description, act] of actions) {
    gateway
      .command(name)
      .description(description)
      .addOption(jsonOption())
      .action(async (options) => report(options, await act(), describeStatus));
  }
  gateway
    .command('status')
    .description('say whether it runs, and where')
    .option('--check', 'fail unless it answers')
    .addOption(jsonOption())
    .action(async (options) => {
      const status = await call('gateway.status', {});
      if (options.check && !(await (await runningGateway(host.paths))?.call('gateway.status', {})))
        throw new ApusError('gateway_stopped', describeStatus(status));
      report(options, status, describeStatus);
    });
}
