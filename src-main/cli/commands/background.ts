import type { Cli } from '../cli.ts';

export function addBackgroundCommands(cli: Cli): void {
  void cli;
}
