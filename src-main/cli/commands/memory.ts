import type { Cli } from '../cli.ts';

export function addMemoryCommands(cli: Cli): void {
  cli.program.command('memory').description('what the agent remembers');
}
