import { listAgents } from '../config/agents.ts';
import { lineOfKey } from '../config/syntax.ts';
import { parseConfig } from '../config/parse.ts';
import { referencedSecret, type Config } from '../config/schema.ts';
import { readConfigFile } from '../config/store.ts';
import { fallbacksOf, providerOf } from '../agent/providers.ts';
import { unknownKeys } from '../config/unknown-keys.ts';
import type { Finding } from '../contract/doctor.ts';
import { toFailure } from '../contract/error.ts';
import { finding, type Check, type Patient } from './check.ts';

type Place = (key: string[]) => { path: string; line?: number };

function modelFindings({ paths }: Patient, config: Config, at: Place): Finding[] {
  const plainKeys = Object.entries(config.models.providers)
    .filter(([, { apiKey }]) => apiKey && !referencedSecret(apiKey))
    .map(([name]) =>
      finding(
        'config.plain-key',
        'warning',
        `The key for ${name} is written in the config. Store it with "apus secrets set MY_KEY", and write "\${MY_KEY}" there.`,
        at(['models', 'providers', name, 'apiKey']),
      ),
    );
  const named = listAgents(config, paths).flatMap(({ model, settings }) => [model, ...fallbacksOf(settings)]);
  const models = [...new Set(named)].flatMap((model) => {
    try {
      providerOf(config, model);
      return [];
    } catch (error) {
      const { message } = toFailure(error);
      return model
        ? finding('config.no-provider', 'error', message, at(['agents']))
        : finding('config.no-model', 'info', message);
    }
  });
  const cutByOllama = Object.entries(config.models.providers)
    .filter(([, { api, baseUrl }]) => api === 'openai-completions' && baseUrl?.includes(':11434'))
    .map(([name]) =>
      finding(
        'config.ollama-context',
        'info',
        `${name} looks like Ollama, which silently cuts a long prompt when it is spoken to this way. Connect the model again, or set its api to "ollama".`,
        at(['models', 'providers', name, 'api']),
      ),
    );
  return [...plainKeys, ...models, ...cutByOllama];
}

export const checkConfig: Check = (patient) => {
  const path = patient.paths.config;
  const { bytes, text } = readConfigFile(path);
  const at: Place = (key) => ({ path, line: lineOfKey(text, key) });
  const parsed = parseConfig(text);
  if ('problem' in parsed) {
    const { message, key, line } = parsed.problem;
    const problem = finding(
      key ? 'config.invalid' : 'config.syntax',
      'error',
      `There is a mistake in the config: ${message}.`,
      key ? at(key) : { path, line },
    );
    return { summary: `${path} cannot be used`, findings: [problem] };
  }
  return {
    summary: bytes ? path : 'No config file; the defaults apply',
    findings: [
      ...unknownKeys(parsed.written).map(({ key, isSlip, message }) =>
        finding('config.unknown-key', isSlip ? 'warning' : 'info', message, at(key)),
      ),
      ...modelFindings(patient, parsed.config, at),
    ],
  };
};
