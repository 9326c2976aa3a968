import type { Cli } from '../cli.ts';

export function addSpendCommands(cli: Cli): void {
  void cli;
}
