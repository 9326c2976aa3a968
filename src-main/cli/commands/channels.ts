import { Option } from '@commander-js/extra-typings';
import type { Connection, PairingRequest, Peer } from '../../contract/channels.ts';
import { agentCommand, jsonOption, type Cli } from '../cli.ts';
import { remark, report, shortTime, table } from '../output.ts';

const STEPS = `To make a bot, open Telegram, write to @BotFather and send /newbot.
It asks for two names, and then gives you a token.`;

const ROLES: Record<Peer['role'], string> = {
  owner: 'you',
  guest: 'guest',
  group: 'group',
  denied: 'denied',
};
const MEANINGS: Record<Peer['role'], string> = {
  owner: 'is you. That chat gets your private memory, the tools and your alerts.',
  guest: 'can chat, and gets none of your memory, files or tools.',
  group: 'is answered when someone mentions the bot, with none of your memory, files or tools.',
  denied: 'is ignored, until you run "apus pairing remove" with their id.',
};

const describePeers = (peers: Peer[]) =>
  table(
    peers.map(({ id, role, name, isInConfig }) => [id, ROLES[role], isInConfig ? 'from the config' : name]),
  );
const describeDecision = ({ name, role }: Peer) => `${name} ${MEANINGS[role]}`;

const describeRequests = (requests: PairingRequest[]) =>
  table(
    requests.map(({ code, id, name, isGroup, expiresAt }) => [
      code,
      isGroup ? 'group' : 'person',
      id,
      `until ${shortTime(expiresAt)}`,
      name,
    ]),
  );

const describeConnection = ({ state, problem, bot }: Connection) =>
  ({
    unset: 'Telegram is not set up. Run "apus telegram setup".',
    off: 'Telegram is switched off. "apus telegram on" switches it on.',
    stopped: 'Telegram is set up, but no gateway runs to answer. Open the app, or run "apus gateway start".',
    connecting: 'Connecting to Telegram.',
    working: `Telegram works: ${bot?.name}, at ${bot?.link}`,
    failed: `Telegram does not work, and Apus keeps trying. ${problem}`,
  })[state];

function addTelegramCommands({ program, call, host }: Cli): void {
  const telegram = program.command('telegram').description('talk to your agent from your phone');
  telegram
    .command('status')
    .description('whether it works, and who is paired')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('channels.status', {}), (status) => {
        const isUnpaired = status.state === 'working' && !status.peers.some(({ role }) => role === 'owner');
        const next = isUnpaired ? 'You are not paired yet. Write to the bot, and it gives you a code.' : '';
        return [describeConnection(status), next, describePeers(status.peers)].filter(Boolean).join('\n');
      }),
    );
  agentCommand(telegram, 'setup', 'connect a bot, by its token: typed, or from standard input').action(
    async (options) => {
      if (process.stdin.isTTY) remark(STEPS);
      const token = await (await import('../ask.ts')).askSecret('The bot’s token');
      const result = await call('channels.connect', { token, agentId: options.agent });
      const isRunning = (await host.gateway.status()).state === 'running';
      report(options, result, ({ bot, notice }) =>
        [
          `${bot.name} is connected.`,
          notice,
          !isRunning && 'It answers only while Apus runs: open the app, or run "apus gateway start".',
          `Next, open ${bot.link} and press Start. It gives you a code; then run "apus pairing approve CODE --me".`,
        ]
          .filter(Boolean)
          .join('\n'),
      );
    },
  );
  for (const [name, enabled] of [
    ['on', true],
    ['off', false],
  ] as const) {
    telegram
      .command(name)
      .description(`switch it ${name}, and keep its token and people`)
      .addOption(jsonOption())
      .action(async (options) => {
        await call('channels.enable', { enabled });
        report(options, { enabled }, () => `Telegram is switched ${name}.`);
      });
  }
  telegram
    .command('disconnect')
    .description('forget the bot’s token')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('channels.disconnect', {}), () => 'Telegram is disconnected.'),
    );
}

async function askWho({ call }: Cli, code: string): Promise<'owner' | 'guest' | undefined> {
  const { requests } = await call('pairing.list', {});
  const request = requests.find((each) => each.code === code.trim().toUpperCase());
  if (!request || request.isGroup || !process.stdin.isTTY) return undefined;
  const [{ answer }, { select }] = await Promise.all([import('../ask.ts'), import('@clack/prompts')]);
  const options = [
    { value: 'guest' as const, label: 'Someone else', hint: 'no memory, files or tools' },
    { value: 'owner' as const, label: 'This is me', hint: 'only if your own Telegram shows this code' },
  ];
  return answer(select({ message: `Who is ${request.name}?`, options }));
}

export function addChannelCommands(cli: Cli): void {
  const { program, call } = cli;
  addTelegramCommands(cli);
  const pairing = program.command('pairing').description('who may talk to your agent on Telegram');
  pairing
    .command('list')
    .description('who is waiting, and who is paired')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('pairing.list', {}), ({ requests, peers }) =>
        [
          requests.length > 0 ? `Waiting:\n${describeRequests(requests)}` : 'No one is waiting.',
          peers.length > 0 ? `Decided:\n${describePeers(peers)}` : 'No one is paired.',
        ].join('\n\n'),
      ),
    );
  pairing
    .command('approve')
    .description('let a person or a group in')
    .argument('<code>', 'the code that the bot gave, or the id of someone in the list')
    .addOption(
      new Option('--me', 'it is you: that chat gets your private memory and the tools').conflicts('guest'),
    )
    .option('--guest', 'it is someone else')
    .addOption(jsonOption())
    .action(async (code, options) => {
      const as = options.me ? 'owner' : options.guest ? 'guest' : await askWho(cli, code);
      report(options, await call('pairing.approve', { code, as }), describeDecision);
    });
  pairing
    .command('deny')
    .description('ignore a person or a group from now on')
    .argument('<code>', 'the code that the bot gave, or the id of someone in the list')
    .addOption(jsonOption())
    .action(async (code, options) => report(options, await call('pairing.deny', { code }), describeDecision));
  pairing
    .command('remove')
    .description('make a person or a group a stranger again')
    .argument('<id>', 'as in the list')
    .addOption(jsonOption())
    .action(async (id, options) =>
      report(options, await call('pairing.remove', { id }), ({ name }) => `${name} is removed.`),
    );
}
