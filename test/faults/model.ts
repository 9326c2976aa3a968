// A home whose model is a function of the request, so that any number of conversations can share it.
import { readyHome } from '../support/home.ts';
import { chatReply, rawProvider } from '../support/raw-provider.ts';

export const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('');

export const calling = (name, input) =>
  chatReply({
    tool_calls: [
      { index: 0, id: 'call', type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  });

/** `answer` gives a text, or a function of the response. */
export async function modelThat(answer, provider = {}) {
  const server = await rawProvider({
    '/v1/chat/completions': (body) => (response) => {
      server.bodies.length = 0;
      const asked = textOf(body.messages.findLast(({ role }) => role === 'user'));
      const reply = answer({ ...body, asked, isAfterTool: body.messages.at(-1).role === 'tool' });
      (typeof reply === 'string' ? chatReply(reply) : reply)(response);
    },
  });
  return { providers: { mock: { api: 'openai-completions', baseUrl: `${server.url}/v1`, ...provider } } };
}

export async function homeWithModel(answer, { settings, config, provider } = {}) {
  const models = await modelThat(answer, provider);
  return readyHome({ settings: { model: 'mock/test', ...settings }, config: { models, ...config } });
}
