import type { Cli } from '../cli.ts';

export function addMeaningCommands(cli: Cli): void {
  void cli;
}

export const indexMeaning = (
  _cli: Cli,
  _options: { agent?: string; json?: boolean; meaning?: boolean },
): Promise<object> => Promise.resolve({ enabled: false });
