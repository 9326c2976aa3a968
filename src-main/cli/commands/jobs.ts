import type { Cli } from '../cli.ts';

export function addJobCommands(cli: Cli): void {
  void cli;
}
