import { Command } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { callerOf } from '../api/dispatch.ts';
import { createHost } from '../api/host.ts';
import { toFailure } from '../contract/error.ts';
import { errorCode } from '../platform/files.ts';
import { addCommands } from './command-groups.ts';
import { controlGateway } from './gateway-control.ts';
import { harmless } from './output.ts';
import { spelledOut } from './shorthand.ts';

export async function runProgram(): Promise<void> {
  // A reader that has had enough, such as `head`, is no failure.
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error) => errorCode(error) === 'EPIPE' || process.exit(1));
  const host = createHost(controlGateway);
  const program = new Command('apus')
    .description('A personal AI agent whose mind is a folder of Markdown.')
    .version(version)
    .addHelpText(
      'after',
      '\nNew here? Run "apus onboard".\nA group alone, such as "apus cron", gives its list or status.',
    );
  const words = process.argv.slice(2);
  await addCommands({ program, host, call: callerOf(host) }, words[0]);
  program.helpCommand('help [command...]', 'describe a command and its options');
  try {
    await program.parseAsync(spelledOut(program, words), { from: 'user' });
  } catch (error) {
    console.error(harmless(toFailure(error).message));
    process.exitCode = 1;
  } finally {
    await host.close();
  }
}
