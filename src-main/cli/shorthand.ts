// What may be left out of a command line, spelled out before it is parsed.
import type { CommandUnknownOpts } from '@commander-js/extra-typings';

const OVERVIEWS = ['status', 'list', 'show'];

const under = (parent: CommandUnknownOpts, name?: string) =>
  parent.commands.find((command) => command.name() === name);

/** A group alone gives its overview. Commander's own default command would also swallow a misspelt one. */
function withOverview(parent: CommandUnknownOpts, words: string[]): string[] {
  const [first, ...rest] = words;
  const named = under(parent, first);
  if (named) return [named.name(), ...withOverview(named, rest)];
  const isLeftOut = first === undefined || (first.startsWith('-') && !['-h', '--help'].includes(first));
  const overview = isLeftOut && OVERVIEWS.find((name) => under(parent, name));
  return overview ? [overview, ...words] : words;
}

export function spelledOut(program: CommandUnknownOpts, words: string[]): string[] {
  // Commander's `help` reads one word only, so "help cron add" would describe `cron`.
  if (words[0] === 'help' && words.length > 2) return [...words.slice(1), '--help'];
  return withOverview(program, words[0] === 'status' ? ['gateway', ...words] : words);
}
