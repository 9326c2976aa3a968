import { fallbacksOf, providerOf, toEndpoint } from '../agent/providers.ts';
import { settingKey } from '../config/agents.ts';
import type { Finding } from '../contract/doctor.ts';
import { toFailure } from '../contract/error.ts';
import { finding, remark, type Check, type Patient } from './check.ts';
import { configFile } from './config-file.ts';

/** The same test as when it was connected. It sends none of the agent's files. */
async function contact(patient: Patient, model: string): Promise<Finding[]> {
  const { testConnection } = await import('../agent/models/test-turn.ts');
  try {
    const { settings, id } = providerOf(patient.config(), model);
    const endpoint = await toEndpoint(settings, patient.secrets);
    const { warnings } = await testConnection(
      model,
      endpoint,
      settings.models?.find((each) => each.id === id) ?? { id },
    );
    return warnings.map((warning) => finding('model.shortcoming', 'warning', warning));
  } catch (error) {
    return [finding('model.failed', 'error', `${model} did not answer. ${toFailure(error).message}`)];
  }
}

export const checkModel: Check = async (patient) => {
  const config = patient.config();
  const { at } = configFile(patient);
  const named = patient
    .agents()
    .flatMap((agent) =>
      [agent.model, ...fallbacksOf(agent.settings)].map((model) => [model, agent] as const),
    );
  const findings: Finding[] = [];
  const usable: string[] = [];
  for (const [model, agent] of new Map(named)) {
    try {
      providerOf(config, model);
      usable.push(model ?? '');
    } catch (error) {
      const { message } = toFailure(error);
      const own = settingKey(config, agent, 'model');
      const key = config.agents.entries[agent.id]?.model ? own : ['agents', 'defaults', 'model'];
      findings.push(
        model
          ? finding('model.no-provider', 'error', message, at(key))
          : remark('model.none', 'no model yet', message),
      );
    }
  }
  for (const [name, { api, baseUrl }] of Object.entries(config.models.providers)) {
    if (api !== 'openai-completions' || !baseUrl?.includes(':11434')) continue;
    const message = `${name} looks like Ollama, which silently cuts a long prompt when it is spoken to this way. Connect the model again, or set its api to "ollama".`;
    findings.push(
      remark(
        'model.ollama-context',
        'Ollama may cut long prompts',
        message,
        at(['models', 'providers', name, 'api']),
      ),
    );
  }
  if (usable.length === 0) return { summary: 'None is connected', findings };
  if (!patient.wishes.model) return { summary: `${usable.join(', ')} (not tested yet)`, findings };
  const tested = await Promise.all(usable.map((model) => contact(patient, model)));
  const outcomes = usable.map(
    (model, index) => `${model} ${tested[index]?.[0]?.severity === 'error' ? 'failed' : 'answered'}`,
  );
  return { summary: outcomes.join(', '), findings: [...findings, ...tested.flat()] };
};
