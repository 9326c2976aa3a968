// What there is to choose from for a conversation.
import { call } from '../lib/api.ts';
import { inWords } from './tools.ts';

export interface Options {
  /** A value of null is the agent's own. */
  options: { value: string | null; title: string; detail: string }[];
  problems: string[];
}

const USUAL = 'Your agent’s usual choice';

export const shortModel = (name: string) => name.slice(name.indexOf('/') + 1);
export const personaTitle = (name: string | undefined) => (name ? inWords(name) : 'No persona');

export async function modelOptions(agentId: string | undefined, usual = ''): Promise<Options> {
  const { providers } = await call('models.available', { agentId });
  const offered = providers.flatMap(({ name, models }) =>
    models.map(({ id }) => ({ value: `${name}/${id}`, title: id, detail: `From ${name}` })),
  );
  return {
    options: [
      { value: null, title: shortModel(usual), detail: USUAL },
      ...offered.filter(({ value }) => value !== usual),
    ],
    problems: providers.flatMap(({ name, error }) =>
      error ? [`The models of ${name} could not be listed. ${error}`] : [],
    ),
  };
}

export async function personaOptions(
  agentId: string | undefined,
  usual: string | undefined,
): Promise<Options> {
  const { personas } = await call('personas.list', { agentId });
  const options = [
    { value: null, title: personaTitle(usual), detail: USUAL },
    ...(usual ? [{ value: '', title: personaTitle(''), detail: 'Just itself' }] : []),
    ...personas
      .filter(({ active }) => !active)
      .map(({ name, summary }) => ({ value: name, title: personaTitle(name), detail: summary })),
  ];
  return { options, problems: [] };
}
