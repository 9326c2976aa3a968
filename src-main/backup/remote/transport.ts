// Runs git against a remote: it never prompts, and the token is in no argument, file or message.
import { ApusError } from '../../contract/error.ts';
import type { RemoteProblem } from '../../contract/remote.ts';
import { gistOf, gitIn, variablesMatching } from '../git.ts';
import type { Address } from './address.ts';

export const ASKING_LIMIT_MS = 30_000;
const TRANSFER_LIMIT_MS = 20 * 60_000;

export type Trouble = RemoteProblem['kind'] | 'absent' | 'overtaken';

export class RemoteError extends ApusError {
  readonly trouble: Trouble;

  constructor(trouble: Trouble, message: string) {
    super('remote_failed', message);
    this.trouble = trouble;
  }
}

export interface Connection {
  address: Address;
  token?: string;
  signal?: AbortSignal;
}

const troubles: [RegExp, Trouble, (address: Address) => string][] = [
  [
    /Host key verification failed/,
    'other',
    ({ url }) =>
      `SSH does not trust the server of ${url}. Connect to it once with ssh in a terminal, to check its key.`,
  ],
  [
    /Authentication failed|could not read (Username|Password)|unable to get password|error: 40[13]|Permission denied \(|Permission to .* denied/,
    'denied',
    ({ kind, url }) =>
      kind === 'ssh'
        ? `${url} did not accept this computer's SSH key. Add the key there, and to ssh-agent if it has a passphrase.`
        : `${url} did not let Apus in. Give a token that may read and write it, and has not expired.`,
  ],
  [
    /repository.* not found|project .* could not be found|does not appear to be a git repository|error: 404|not valid: is this a git/i,
    'absent',
    ({ kind, url }) =>
      `There is no backup at ${url}. ${kind === 'folder' ? 'If it is on a disk, connect that disk.' : 'Check the address, and that you have access to it.'}`,
  ],
  [
    /fetch first|non-fast-forward|cannot lock ref|failed to update ref/,
    'overtaken',
    ({ url }) => `Another computer is writing to ${url}. Try again in a moment.`,
  ],
  [
    /Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|closed)|timed out|unreachable|No route|too slow|Empty reply|early EOF|error: (5\d\d|429)|curl (18|35|52|55|56|92) |non-properly terminated|SSL_ERROR_SYSCALL/i,
    'offline',
    ({ url }) => `${url} cannot be reached. Your files are safe on this computer; check the connection.`,
  ],
];

function explain({ address, token }: Connection, said: string): RemoteError {
  const known = troubles.find(([pattern]) => pattern.test(said));
  if (known) return new RemoteError(known[1], known[2](address));
  const shown = token ? said.replaceAll(token, '********') : said;
  // GitLab puts its words between two rows of equals signs.
  const gist =
    /^remote: +([^=\s].*\S)/m.exec(shown)?.[1] ?? /\[remote rejected\].*/.exec(shown)?.[0] ?? gistOf(shown);
  return new RemoteError('other', `Apus could not use ${address.url}. Git said: ${gist}`);
}

export type Setting = [name: string, value: string];

function signInSettings({ address, token }: Connection): Setting[] {
  if (!token) return [];
  const { origin, username } = new URL(address.url);
  const user = username ? '' : 'echo username=oauth2; ';
  return [
    // The owner's own helpers are switched off, as one of them might write the token to a file.
    ['credential.helper', ''],
    // Git asks this only for its own host, so a redirect to another gets nothing.
    [`credential.${origin}.helper`, `!f() { ${user}printf 'password=%s\\n' "$APUS_GIT_TOKEN"; }; f`],
  ];
}

const networkVariables =
  /^((https?|all|no)_proxy|SSH_AUTH_SOCK|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH)|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/i;

async function sshCommand(folder: string): Promise<string> {
  const configured = await gitIn(folder)(['config', 'core.sshCommand'], { mayAnswerNo: true });
  const own = process.env.GIT_SSH_COMMAND || configured.trim() || 'ssh';
  return `${own} -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15`;
}

export async function runRemote(
  folder: string,
  connection: Connection,
  args: string[],
  more: { timeLimitMs?: number; settings?: Setting[]; env?: Record<string, string | undefined> } = {},
): Promise<string> {
  const settings: Setting[] = [
    ['core.askPass', ''],
    ['credential.interactive', 'false'],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '60'],
    ['gc.auto', '0'],
    ...signInSettings(connection),
    ...(more.settings ?? []),
  ];
  const env = {
    ...variablesMatching(networkVariables),
    GIT_ALLOW_PROTOCOL: connection.address.url.startsWith('http:') ? 'http:https' : 'https:ssh:file',
    GIT_SSH_COMMAND: connection.address.kind === 'folder' ? undefined : await sshCommand(folder),
    GIT_LFS_SKIP_SMUDGE: '1',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
    APUS_GIT_TOKEN: connection.token,
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([name, value], at): Setting[] => [
        [`GIT_CONFIG_KEY_${at}`, name],
        [`GIT_CONFIG_VALUE_${at}`, value],
      ]),
    ),
    ...more.env,
  };
  const { timeLimitMs = TRANSFER_LIMIT_MS } = more;
  return gitIn(folder)(args, {
    env,
    remote: { timeLimitMs, signal: connection.signal, explain: (said) => explain(connection, said) },
  });
}

/** The first of `preferred` that the remote has, or else its usual branch. Undefined if it is empty. */
export async function findBranch(folder: string, connection: Connection, preferred: string[] = []) {
  const listing = await runRemote(
    folder,
    connection,
    ['ls-remote', '--symref', '--', connection.address.url, 'HEAD', 'refs/heads/*'],
    { timeLimitMs: ASKING_LIMIT_MS },
  );
  const tips = new Map(
    [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, tip, name]) => [name, tip]),
  );
  const usual = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  const name = [...preferred, usual, 'main', 'master', ...tips.keys()].find((each) => tips.has(each));
  return name ? { name, tip: tips.get(name) as string } : undefined;
}
