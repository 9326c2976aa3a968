import type { Cli } from '../cli.ts';

export function addMigrateCommands(cli: Cli): void {
  void cli;
}
