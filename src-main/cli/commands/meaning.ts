import type { Cli } from '../cli.ts';

export function addMeaningCommands(cli: Cli): void {
  void cli;
}
