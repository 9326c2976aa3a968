// Settings that are valid, and weaken a guard. The owner chose them, so no fix is applied unasked.
import type { AgentSettings } from '../config/schema.ts';
import type { Key } from '../config/syntax.ts';
import { finding, withFixOnRequest, type Check } from './check.ts';
import { configFile } from './config-file.ts';
import { configEdits } from './plan/config-steps.ts';

type Weakness = [isWeak: unknown, key: Key, safe: unknown, effect: string];

const ofAgent = (key: Key, { restrictToWorkspace, sandbox }: AgentSettings): Weakness[] => [
  [
    restrictToWorkspace === false,
    [...key, 'restrictToWorkspace'],
    true,
    "lets the agent's tools reach files outside its workspace",
  ],
  [
    sandbox?.mode === 'off',
    [...key, 'sandbox', 'mode'],
    'all',
    'runs every command that you approve outside the sandbox',
  ],
  [
    sandbox?.mode === 'non-main',
    [...key, 'sandbox', 'mode'],
    'all',
    'runs the commands of your own chats outside the sandbox',
  ],
];

const isLocal = (host: string) =>
  /^(localhost|\[.*\]|[^.]+|(127|10|192\.168|172\.(1[6-9]|2\d|3[01])|100)(\.\d+)+)$|\.(local|lan|internal|localhost|ts\.net)$/.test(
    host,
  );

export const checkSafety: Check = (patient) => {
  const { agents, mcp, tools, budget, models, channels, integrity } = patient.config();
  const { at } = configFile(patient);
  const { dailyTokens, dailyUsd } = budget.background;
  const weaknesses: Weakness[] = [
    ...ofAgent(['agents', 'defaults'], agents.defaults),
    ...Object.entries(agents.entries).flatMap(([id, entry]) => ofAgent(['agents', 'entries', id], entry)),
    ...Object.entries(mcp.servers).map(([name, { trust, enabled }]): Weakness => [
      trust && enabled !== false,
      ['mcp', 'servers', name, 'trust'],
      false,
      'lets its tools change things without asking you',
    ]),
    [
      tools.web.allowPrivateHosts.length > 0,
      ['tools', 'web', 'allowPrivateHosts'],
      [],
      'lets the agent fetch from your own network',
    ],
    [
      dailyTokens === null && dailyUsd === null,
      ['budget', 'background'],
      undefined,
      'puts no limit on what the agent spends unasked',
    ],
  ];
  const findings = weaknesses.flatMap(([isWeak, key, safe, effect]) => {
    if (!isWeak) return [];
    const found = finding('config.weak-safety', 'warning', `${key.join('.')} ${effect}.`, at(key));
    return withFixOnRequest(found, `Put ${key.join('.')} back to its default`, [configEdits([[key, safe]])]);
  });
  const addresses = [
    ...Object.entries(models.providers).map(
      ([name, { baseUrl }]) => [['models', 'providers', name, 'baseUrl'], baseUrl] as const,
    ),
    [['channels', 'telegram', 'apiRoot'], channels.telegram.apiRoot] as const,
  ];
  for (const [key, written = ''] of addresses) {
    const address = URL.parse(written);
    if (address?.protocol !== 'http:' || isLocal(address.hostname)) continue;
    const message = `${key.join('.')} sends your messages, and any key, over the internet unencrypted. Use an https:// address.`;
    findings.push(finding('config.weak-safety', 'warning', message, at(key)));
  }
  if (
    integrity.mode === 'enforce' &&
    /^warn$/i.test(process.env.APUS_ALIGNMENT_INTEGRITY_MODE?.trim() ?? '')
  ) {
    const message =
      'APUS_ALIGNMENT_INTEGRITY_MODE is "warn", which overrules "enforce" in the settings. Unset it.';
    findings.push(finding('config.weak-safety', 'warning', message, at(['integrity', 'mode'])));
  }
  return { findings };
};
