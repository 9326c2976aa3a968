import { Option } from '@commander-js/extra-typings';
import { counted } from '../../contract/counts.ts';
import { ApusError } from '../../contract/error.ts';
import type { Output } from '../../contract/procedures.ts';
import { choices, forges, type Conflict, type RemoteStatus } from '../../contract/remote.ts';
import { agentCommand, commandNamed, type Cli } from '../cli.ts';
import { report, shortTime, table } from '../output.ts';

const describeWaiting = ({ conflicts, blocked }: RemoteStatus) => [
  ...conflicts.map(
    ({ path }) => `Conflict: ${path} was changed on both computers. See "apus backup conflicts".`,
  ),
  ...blocked.map(({ path, reason }) => `Not brought here: ${path}. ${reason}`),
];

export function describeRemote(status: RemoteStatus): string {
  const { remote, problem } = status;
  const lines = remote
    ? [
        `Remote: ${remote.url}`,
        remote.syncedAt
          ? `Last sync: ${shortTime(remote.syncedAt)}`
          : 'Not synced yet. Run "apus backup sync".',
        ...(remote.unsent > 0 ? [`${counted(remote.unsent, 'backup')} not sent yet.`] : []),
      ]
    : ['The backup is on this computer only. Add a remote with "apus backup remote URL".'];
  return [...lines, ...(problem ? [problem.message] : []), ...describeWaiting(status)].join('\n');
}

export function describeSync(result: Output<'remote.sync'>): string {
  const { received, sent, remote } = result;
  const moved = `Synced with ${remote?.url}: ${counted(received.length, 'file')} received, ${counted(sent, 'backup')} sent.`;
  return [
    received.length + sent > 0 ? moved : `Nothing new to sync with ${remote?.url}.`,
    ...describeWaiting(result),
  ].join('\n');
}

async function describeConflicts(conflicts: Conflict[]): Promise<string> {
  if (conflicts.length === 0) return 'There are no conflicts.';
  const { sideBySide } = await import('../../contract/side-by-side.ts');
  const width = Math.max(20, Math.floor(((process.stdout.columns || 120) - 5) / 2));
  const pieces = (line = '') => line.match(new RegExp(`.{1,${width}}`, 'gu')) ?? [''];
  const rowsOf = ({ mine, theirs }: Conflict) =>
    mine.text === undefined || theirs.text === undefined
      ? [[counted(mine.bytes, 'byte'), '|', `${counted(theirs.bytes, 'byte')} (not text)`]]
      : sideBySide(mine.text, theirs.text).flatMap((row) => {
          const [left, right] = [pieces(row.mine), pieces(row.theirs)];
          const longer = left.length > right.length ? left : right;
          return longer.map((_, at) => [left[at] ?? '', row.differs ? '|' : ' ', right[at] ?? '']);
        });
  const shown = conflicts.map(
    (each) =>
      `${each.path}\n${table([['MINE (this computer)', ' ', 'THEIRS (the other)'], ...rowsOf(each)])}`,
  );
  return [...shown, 'Choose with "apus backup resolve PATH --keep mine|theirs|both".'].join('\n\n');
}

const invalid = (why: string) => new ApusError('invalid_input', why);

interface TokenOptions {
  token?: string;
  tokenVariable?: string;
  tokenStdin?: boolean;
}

async function tokenFrom({ token, tokenVariable, tokenStdin }: TokenOptions, isNeeded: boolean) {
  if (tokenVariable !== undefined && !/^\w+$/.test(tokenVariable))
    throw invalid('--token-variable takes the name of a variable, such as GIT_TOKEN.');
  if (tokenVariable) return `\${${tokenVariable}}`;
  if (token !== undefined && !/^\$\{\w+\}$/.test(token))
    throw invalid("--token takes '${VARIABLE}', in single quotes. Give the token itself with --token-stdin.");
  if (token || !(tokenStdin || isNeeded)) return token;
  const typed = await (await import('../ask.ts')).askSecret('The access token');
  if (!typed) throw invalid('No token was given on standard input.');
  return typed;
}

export function addRemoteCommands(cli: Cli): void {
  const { call } = cli;
  const command = (name: string, description: string) =>
    agentCommand(commandNamed(cli, 'backup'), name, description);

  command('remote', 'show or set the private place that the backup is sent to')
    .argument('[url]', 'an https:// or SSH address, or a folder')
    .option('--token-stdin', 'read the access token from standard input, and keep it in the keychain')
    .addOption(
      new Option('--token <variable>', "the same as --token-variable, written '${NAME}'").conflicts(
        'tokenStdin',
      ),
    )
    .addOption(
      new Option('--token-variable <name>', 'take the token from this variable').conflicts([
        'token',
        'tokenStdin',
      ]),
    )
    .addOption(new Option('--create <host>', 'make a new private repository there').choices(forges))
    .option('--name <name>', 'the name of the new repository (apus-workspace)')
    .option('--api-url <url>', 'the API of a self-hosted GitHub or GitLab')
    .addOption(new Option('--remove', 'stop using the remote; it keeps what it has').conflicts('create'))
    .action(async (url, options) => {
      const { agent: agentId, create: forge, name, apiUrl, remove } = options;
      if (url !== undefined && (forge || remove))
        throw invalid('Give an address, --create or --remove, but only one.');
      if (!forge && (name || apiUrl)) throw invalid('--name and --api-url go with --create.');
      const token = await tokenFrom(options, forge !== undefined);
      const change = async () => {
        if (remove) return call('remote.remove', { agentId });
        if (forge) return call('remote.create', { agentId, forge, name, apiUrl, token: token ?? '' });
        const status = await call('remote.status', { agentId });
        if (url === undefined && !token) return status;
        // A token alone replaces that of the present remote.
        return call('remote.connect', { agentId, url: url ?? status.remote?.url ?? '', token });
      };
      report(options, await change(), describeRemote);
    });
  command('sync', "take in other computers' changes, and send this one's")
    .option(
      '--join',
      'merge with a remote whose history does not continue this one, keeping the files of both',
    )
    .action(async (options) =>
      report(
        options,
        await call('remote.sync', { agentId: options.agent, join: options.join }),
        describeSync,
      ),
    );
  command('conflicts', 'show both versions of each file that two computers changed in the same place').action(
    async (options) => {
      const result = await call('remote.conflicts', { agentId: options.agent });
      const text = options.json ? '' : await describeConflicts(result.conflicts);
      report(options, result, () => text);
    },
  );
  command('resolve', 'choose between the two versions of a file')
    .argument('<path>')
    .addOption(new Option('--keep <which>', 'where they differ').choices(choices).makeOptionMandatory())
    .action(async (name, { agent, keep, ...options }) =>
      report(
        options,
        await call('remote.resolve', { agentId: agent, path: name, keep }),
        ({ path, copy }) =>
          `${path} is settled${copy ? `; the other version is ${copy}` : ''}. The next sync sends your choice.`,
      ),
    );
}
