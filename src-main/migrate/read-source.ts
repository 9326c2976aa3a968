// Reads one product's folder, and accounts for all in it that is not taken.
import { dirname, join } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { productNames, type Product } from '../contract/migrate.ts';
import { isInside, pathFromVariable, realPath } from '../platform/paths.ts';
import { findSources, places, usualSource } from './places.ts';
import { readArgent } from './products/argent.ts';
import { readFlowly } from './products/flowly.ts';
import { readOpenClaw } from './products/openclaw.ts';
import { readWeaver } from './products/weaver.ts';
import { SourceConfig } from './read/config.ts';
import { SourceFolder } from './read/folder.ts';
import { noteSecrets, readEnvFile, takeVariables } from './read/keys.ts';
import { clearScratch } from './read/scratch.ts';
import { RUNTIME, type Reasons } from './read/workspace-files.ts';
import type { Source } from './source.ts';

const readers = { openclaw: readOpenClaw, argent: readArgent, weaver: readWeaver, flowly: readFlowly };

const LOOSENS = 'It decides what the agent may do or reach. Apus keeps its own safe defaults.';
const OWN_IMPORT = 'Each profile or older folder is an import of its own: give it as the source.';

const fileReasons: Reasons = [
  [
    /\.(bak|last-good|migrated)\b|(^|\/)(backups|migration|session-sqlite-import-archive)$/,
    'It is an earlier copy.',
  ],
  [/exec-approvals\.json$/, LOOSENS],
  [/^service-keys\.json$/, 'Only ArgentOS can decrypt these keys. Enter those that you need again.'],
  [/^(credentials|identity|devices)(\/|$)/, 'It holds sign-ins that belong to the other product.'],
  [/^profiles$/, OWN_IMPORT],
  [/^cron\//, 'It is the record of past runs.'],
  [/^(agents\/[^/]+|workspace[^/]*)(?<!\.attested|attestations)$/, 'No agent in the config uses it.'],
  [
    /^(cache|tmp|logs?|media|state|plugin-skills)(\/|$)|\.(sqlite|lock|key|log|pid|attested)\b|attestations$/,
    RUNTIME,
  ],
];

const settingReasons: Reasons = [
  [/sandbox|restrict|^security|^tools|\.tools$|^hooks|^mcp|\.cwd$|^gateway/i, LOOSENS],
  [/^channels\.telegram\.accounts/, 'Apus runs one Telegram bot.'],
  [/^channels(\.(?!telegram)|$)/, 'Telegram is the only channel that Apus has.'],
  [/fallback_?keys$/i, 'Apus keeps one key for each provider.'],
];

const reasonFor = (path: string, reasons: Reasons, otherwise: string) =>
  reasons.find(([pattern]) => pattern.test(path))?.[1] ?? otherwise;

function explainTheRest(folder: SourceFolder): void {
  const entered = new Set<string>();
  for (const path of folder.seen)
    for (let up = dirname(path); !entered.has(up); up = dirname(up)) entered.add(up);
  const folders = folder.own.lastIndexOf(folder.root) > 0 ? [] : [folder.root];
  for (const parent of folders) {
    for (const name of folder.names(parent)) {
      const path = join(parent, name);
      if (folder.seen.has(path)) continue;
      if (entered.has(path)) folders.push(path);
      else if (!folder.stat(path)?.isDirectory() || folder.names(path).length > 0)
        folder.skip(path, reasonFor(folder.shown(path), fileReasons, 'Apus has no use for it.'));
    }
  }
}

/** A config that cannot be read stops the import, since it says where everything else is. */
async function readConfig(folder: SourceFolder, product: Product): Promise<SourceConfig> {
  const isUsual = findSources().some(({ source }) => source === folder.root);
  const named = isUsual && pathFromVariable(`${product.toUpperCase()}_CONFIG_PATH`);
  const file = [named || [], places[product].configs].flat().find((each) => folder.stat(each));
  const written = file && (await folder.json(file, true));
  if (file && written === undefined) {
    const why = folder.skipped.at(-1)?.reason;
    const next = `Mend it, in ${productNames[product]} or in a copy of the folder, and try again.`;
    throw new ApusError('invalid_input', `Could not read ${folder.path(file)}. ${why} ${next}`);
  }
  noteSecrets(folder, written);
  const config = new SourceConfig(written);
  takeVariables(folder, 'env', config.take('env'));
  return config;
}

/** They cannot move, but their keys may have been copied into something that does. */
async function noteSignIns(folder: SourceFolder): Promise<void> {
  const unreported = new SourceFolder(folder.root);
  for (const path of folder.names('credentials').map((name) => `credentials/${name}`)) {
    if (path.endsWith('.json')) noteSecrets(folder, await unreported.json(path));
    if (!folder.seen.has(folder.path(path))) folder.skip(path, reasonFor(path, fileReasons, RUNTIME));
  }
}

export async function readSource(product: Product, root: string): Promise<Source> {
  clearScratch();
  const folder = new SourceFolder(realPath(root));
  const config = await readConfig(folder, product);
  await readEnvFile(folder, '.env');
  const contents = await readers[product](folder, config);
  await noteSignIns(folder);
  for (const key of config.leftOver())
    folder.leaveOut(
      `Setting ${key}`,
      reasonFor(key, settingReasons, 'Apus does not take this setting over.'),
    );
  explainTheRest(folder);
  for (const other of usualSource(product) === folder.root ? findSources() : [])
    if (other.product === product && !isInside(folder.root, other.source))
      folder.leaveOut(other.source, OWN_IMPORT);
  const { variables, notes, skipped } = folder;
  return { ...contents, product, root: folder.root, variables, secrets: [...folder.secrets], notes, skipped };
}
