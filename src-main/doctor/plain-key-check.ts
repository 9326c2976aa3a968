import { secretSpans } from '../config/masked-text.ts';
import { lineAt, membersAlong, outlineOf } from '../config/outline.ts';
import { hasReference, plainSecretsIn } from '../config/plain-secrets.ts';
import type { Key } from '../config/syntax.ts';
import { finding, withFix, type Check, type Diagnosis } from './check.ts';
import { configFile } from './config-file.ts';
import { freeSecretName, moveToKeychain } from './plan/key-steps.ts';

/** The settings in which `${NAME}` is looked up, each with the name that its key gets. */
const movable: [RegExp, string][] = [
  [/^models\.providers\.(.+)\.apiKey$/, '$1_API_KEY'],
  [/^tools\.web\.search\.apiKey$/, 'WEB_SEARCH_API_KEY'],
  [/^channels\.telegram\.botToken$/, 'TELEGRAM_BOT_TOKEN'],
  [/^mcp\.servers\.([^.]+)\.(?:env\.|headers\.)?(args\.\d+|url|(?<=(?:env|headers)\.)[^.]+)$/, 'MCP_$1_$2'],
];

function wantedName(key: Key): string | undefined {
  const dotted = key.join('.');
  const [pattern, name = ''] = movable.find(([each]) => each.test(dotted)) ?? [];
  return pattern && dotted.replace(pattern, name);
}

export const checkPlainKeys: Check = async (patient) => {
  const { path, text, written, at } = configFile(patient);
  const plain = plainSecretsIn([], written);
  const findings: Diagnosis[] = [];
  const taken = [...text.matchAll(/\$\{(\w+)\}/g)].map(([, name = '']) => name);
  for (const { key, secret } of plain) {
    const found = (advice: string) =>
      finding('config.plain-key', 'warning', `${key.join('.')} has a key in plain text. ${advice}`, at(key));
    const wanted = hasReference(secret) ? undefined : wantedName(key);
    const name =
      wanted && (await freeSecretName(patient.secrets, wanted, secret, taken).catch(() => undefined));
    if (!wanted) findings.push(found('Take it out of the file.'));
    else if (!name)
      findings.push(
        found(
          'No keychain is available, so put it in a variable such as MY_KEY, and write "${MY_KEY}" there.',
        ),
      );
    else {
      taken.push(name);
      const fix = `Move ${key.join('.')} to the keychain as ${name}`;
      findings.push(
        withFix(
          found('Any program that can read the file can use it.'),
          fix,
          moveToKeychain(key, name, secret),
        ),
      );
    }
  }
  // In a comment, in a setting that a later one hides, or anywhere in a file that cannot be read.
  const root = plain.length > 0 ? outlineOf(text) : undefined;
  const told = plain.flatMap(({ key }) => membersAlong(root, key).at(-1)?.value ?? []);
  const lines = secretSpans(text, false)
    .filter(({ start }) => !told.some((value) => value.start <= start && start < value.end))
    .map(({ start }) => lineAt(text, start));
  const advice =
    written === undefined ? 'Once the file is mended, doctor can move it.' : 'Take it out of the file.';
  for (const line of new Set(lines))
    findings.push(
      finding('config.plain-key', 'warning', `Line ${line} has a key in plain text. ${advice}`, {
        path,
        line,
      }),
    );
  return { findings };
};
