import type { Cli } from '../cli.ts';

export function addChannelCommands(cli: Cli): void {
  void cli;
}
