import './plain-schemas.ts';
import { Command } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { callerOf } from '../api/dispatch.ts';
import { createHost } from '../api/host.ts';
import { toFailure } from '../contract/error.ts';
import { errorCode } from '../platform/files.ts';
import { loadCommandGroups } from './command-groups.ts';
import { controlGateway } from './gateway-control.ts';
import { harmless } from './output.ts';

export async function runProgram(): Promise<void> {
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', (error) => errorCode(error) === 'EPIPE' || process.exit(1));
  const host = createHost(controlGateway);
  const program = new Command('apus')
    .description('A personal AI agent whose mind is a folder of Markdown.')
    .version(version);
  for (const addCommands of await loadCommandGroups(process.argv[2]))
    addCommands({ program, host, call: callerOf(host) });
  try {
    // The installed command is Electron run as Node, which commander would take for an Electron app.
    await program.parseAsync(process.argv, { from: 'node' });
  } catch (error) {
    console.error(harmless(toFailure(error).message));
    process.exitCode = 1;
  } finally {
    await host.close();
  }
}
