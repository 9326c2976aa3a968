// The config as it travels: one agent's settings, without keys and without the old computer's folders.
import { settingKey } from '../../config/agents.ts';
import { editConfig, type ConfigEdit } from '../../config/edit.ts';
import { parseConfig } from '../../config/parse.ts';
import { referencedSecret, type AgentSettings } from '../../config/schema.ts';
import { readConfigFile } from '../../config/store.ts';
import type { SkippedFile } from '../../contract/backup.ts';
import { ApusError } from '../../contract/error.ts';
import { isRecord } from '../../platform/plain-data.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Detector } from '../leaks/detector.ts';
import { isSecretSetting, textSettings } from '../leaks/known.ts';

type Settings = Record<string, unknown>;
type Setting = [key: string[], value: unknown];

const valueAt = (from: unknown, key: readonly string[]) =>
  key.reduce(
    (inner, name) => (isRecord(inner) && Object.hasOwn(inner, name) ? inner[name] : undefined),
    from,
  );

const leaves = (value: unknown, key: string[] = []): Setting[] =>
  isRecord(value)
    ? Object.entries(value).flatMap(([name, each]) =>
        name === '__proto__' ? [] : leaves(each, [...key, name]),
      )
    : [[key, value]];

function written(file: string): unknown {
  const parsed = parseConfig(readConfigFile(file).text);
  if ('problem' in parsed)
    throw new ApusError('config_invalid', `The settings cannot be read: ${parsed.problem.message}.`);
  return parsed.written;
}

/** One agent's own settings become the defaults, since the other agents do not come along. */
function settingsOf(config: unknown, agentId: string): Setting[] {
  const own = Object.assign(
    {},
    valueAt(config, ['agents', 'defaults']),
    valueAt(config, ['agents', 'entries', agentId]),
  );
  return leaves({ ...(config as Settings), agents: { defaults: own } });
}

async function whyItStays([key, value]: Setting, detector: Detector): Promise<string | undefined> {
  const name = key.at(-1) ?? '';
  const texts = textSettings(value, name).filter(([, text]) => text && !referencedSecret(text));
  if (
    ['workspace', 'cwd', 'extraDirs'].includes(name) ||
    texts.some(([, text]) => /^([/\\~]|[a-z]:[/\\]|file:)/i.test(text))
  )
    return 'It names a folder of the old computer.';
  for (const [inner, text] of texts) {
    const isNamedSecret = isSecretSetting(inner) || key.includes('env') || key.includes('headers');
    if (isNamedSecret || (await detector.secretsIn(Buffer.from(`${inner}: ${text}`))).length > 0)
      return 'It may hold a secret. Enter it again.';
  }
  return undefined;
}

async function portable(all: Setting[], detector: Detector, leftOut: SkippedFile[]): Promise<Setting[]> {
  const kept: Setting[] = [];
  for (const setting of all) {
    const reason = await whyItStays(setting, detector);
    if (reason) leftOut.push({ path: setting[0].join('.'), reason });
    else kept.push(setting);
  }
  return kept;
}

export async function exportSettings(
  { paths, agent }: Workspace,
  detector: Detector,
  leftOut: SkippedFile[],
) {
  const kept = await portable(settingsOf(written(paths.config), agent.id), detector, leftOut);
  const config: Settings = {};
  for (const [key, value] of kept) {
    let group = config;
    for (const name of key.slice(0, -1))
      group = (Object.hasOwn(group, name) ? group[name] : (group[name] = {})) as Settings;
    group[key.at(-1) ?? ''] = value;
  }
  return { text: `${JSON.stringify(config, null, 2)}\n`, names: kept.map(([key]) => key.join('.')) };
}

// Opening an archive must not be what lets the agent run programs or reach further.
const grantsAccess = (name: string) =>
  /^(tools|mcp|hooks|agents\.defaults\.restrictToWorkspace)(\.|$)/.test(name);
const weakensSandbox = ([key, value]: Setting) =>
  key.join('.') === 'agents.defaults.sandbox.mode' && value !== 'all';

/** Gives the function that saves them, so that damaged settings are refused before anything is changed. */
export async function planSettings(
  workspace: Workspace,
  file: string,
  detector: Detector,
  leftOut: SkippedFile[],
) {
  const { paths, config, agent } = workspace;
  const present = written(paths.config);
  const ownHere = settingsOf(present, agent.id).map(([key]) => key);
  const edits: ConfigEdit[] = [];
  for (const setting of await portable(settingsOf(written(file), agent.id), detector, leftOut)) {
    const [key, value] = setting;
    const path = key.join('.');
    // A provider or an agent's setting is taken whole or not at all: an old address must not get a new key.
    const whole = key[0] === 'agents' || key[0] === 'models' ? key.slice(0, 3) : key;
    const isSet = ownHere.some((here) => whole.every((name, at) => (here[at] ?? name) === name));
    if (isSet) {
      if (JSON.stringify(valueAt(present, key)) !== JSON.stringify(value))
        leftOut.push({ path, reason: 'It is set here already.' });
    } else if (grantsAccess(path) || weakensSandbox(setting)) {
      leftOut.push({ path, reason: 'It decides what the agent may do here, so set it yourself.' });
    } else if (key[0] !== 'agents') edits.push(setting);
    else edits.push([[...settingKey(config, agent, key[2] as keyof AgentSettings), ...key.slice(3)], value]);
  }
  return async () => {
    if (edits.length > 0) await editConfig(paths, edits);
    return edits.map(([key]) => key.join('.'));
  };
}
