import { counted } from '../../contract/counts.ts';
import { PUSHED_ADVICE, type Leak, type LeakReport } from '../../contract/leaks.ts';
import { agentCommand, commandNamed, wholeNumber, type Cli } from '../cli.ts';
import { report, table } from '../output.ts';

const place = ({ path, line }: Leak) => (line ? `${path}:${line}` : path);

function describeLeaks({ files, history }: LeakReport): string {
  const inFiles = [
    'Held back from the backup:',
    table(files.map((leak) => ['', place(leak), leak.kind])),
    'Remove one with "apus backup redact FILE".',
  ];
  const inHistory = [
    'In earlier commits:',
    table(
      history.map((leak) => [
        '',
        leak.commit.slice(0, 7),
        place(leak),
        leak.kind,
        leak.pushed ? 'pushed' : 'not pushed',
      ]),
    ),
    ...(history.some(({ pushed }) => pushed) ? [PUSHED_ADVICE] : []),
    'Leave them behind with "apus backup fresh-history".',
  ];
  const lines = [...(files.length > 0 ? inFiles : []), ...(history.length > 0 ? inHistory : [])];
  if (lines.length === 0) return 'No secrets were found.';
  return [...lines, 'If it is no secret, run "apus backup false-alarm FILE".'].join('\n');
}

export function addLeakCommands(cli: Cli): void {
  const { call } = cli;
  const command = (name: string, description: string) =>
    agentCommand(commandNamed(cli, 'backup'), name, description);
  const aboutFile = (name: string, description: string) =>
    command(name, description)
      .argument('<file>', 'a path in the workspace')
      .option('--line <number>', 'only the secrets on this line', wholeNumber);

  command('secrets', 'list the secrets that keep a file or a commit from being backed up').action(
    async (options) => report(options, await call('leaks.list', { agentId: options.agent }), describeLeaks),
  );
  aboutFile('redact', "remove a file's secrets, from history of changes and conversations too").action(
    async (path, { agent, line, ...options }) =>
      report(
        options,
        await call('leaks.redact', { agentId: agent, path, line }),
        ({ secrets, paths, warnings }) =>
          [
            `Removed ${counted(secrets, 'secret')} from ${paths.join(', ')}, and from Apus's own records.`,
            ...warnings,
          ].join('\n'),
      ),
  );
  aboutFile('false-alarm', 'say that what was found in a file is no secret').action(
    async (path, { agent, line, ...options }) =>
      report(
        options,
        await call('leaks.allow', { agentId: agent, path, line }),
        ({ secrets }) =>
          `Marked ${counted(secrets, 'false alarm')}. Exactly that text is backed up from now on.`,
      ),
  );
  command('fresh-history', 'replace commits that hold a secret, keeping them on this computer').action(
    async (options) =>
      report(options, await call('leaks.freshHistory', { agentId: options.agent }), ({ keptAs, wasPushed }) =>
        [
          `The history is fresh. The old one stays on this computer as ${keptAs}, and is never pushed.`,
          ...(wasPushed ? [`The secret is still out there. ${PUSHED_ADVICE}`] : []),
        ].join('\n'),
      ),
  );
}
