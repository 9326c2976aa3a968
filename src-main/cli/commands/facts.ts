import type { Cli } from '../cli.ts';

export function addFactCommands(cli: Cli): void {
  void cli;
}
