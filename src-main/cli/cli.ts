// What every command is given.
import { InvalidArgumentError, Option, type Command } from '@commander-js/extra-typings';
import type { Host } from '../api/host.ts';
import type { Call } from '../contract/procedures.ts';

export interface Cli {
  program: Command;
  host: Host;
  call: Call;
}

export const jsonOption = () => new Option('--json', 'print the result as JSON');
export const agentOption = () => new Option('--agent <id>', 'the agent, if not the default one');

/** A command that is about one agent and reports something. */
export const agentCommand = (parent: Pick<Command, 'command'>, name: string, description: string) =>
  parent.command(name).description(description).addOption(agentOption()).addOption(jsonOption());

/** A command that an earlier group has added, such as `backup`, to put more under. */
export const commandNamed = ({ program }: Cli, name: string) =>
  program.commands.find((command) => command.name() === name) as Command;

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}
