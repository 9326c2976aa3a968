// Formatting, and a message's way from the stand-in to its reply: `node test/bench/telegram.ts`.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHost } from '../../src-main/api/host.ts';
import { startChannels } from '../../src-main/api/services/channels.ts';
import { recordPeer } from '../../src-main/channels/peers.ts';
import { format } from '../../src-main/channels/telegram/format.ts';
import { split } from '../../src-main/channels/telegram/split.ts';
import { botToken, startBotApi } from '../support/bot-api.ts';
import { startMockModel } from '../support/mock-model.ts';
import { medianOf, put, scratch } from './support.ts';

const show = (what, ms) => console.log(`${what.padEnd(40)} ${ms.toFixed(1)} ms`);
const paragraph =
  'Water the **garden**, and pick the `figs` when they are soft, which takes a week or two.\n\n';
const texts = {
  'a short reply': paragraph,
  'a reply of 50,000 characters': paragraph.replace('`figs`', 'figs').repeat(570),
  'unclosed emphasis': '*a '.repeat(3900),
  'unclosed links': '[a]('.repeat(3900),
  'unclosed code': 'a ` b `` '.repeat(5000),
  'a long list': '- fig\n'.repeat(8000),
};
for (const [what, text] of Object.entries(texts))
  show(`format ${what}`, await medianOf(3, async () => split(await format(text))));

const [api, model] = await Promise.all([startBotApi(), startMockModel()]);
const state = (process.env.APUS_STATE_DIR = scratch());
process.env.BENCH_BOT_TOKEN = botToken();
put(
  join(state, 'apus.json'),
  JSON.stringify({
    agents: { defaults: { model: 'mock/test', skipBootstrap: true } },
    models: { providers: { mock: { baseUrl: model.baseUrl } } },
    channels: { telegram: { botToken: '${BENCH_BOT_TOKEN}', apiRoot: api.apiRoot } },
  }),
);
const host = createHost(() => ({}));
const people = Array.from({ length: 20 }, (_, at) => api.person(at + 1, 'Person'));
for (const { id } of people)
  recordPeer(host.stateDatabase(), {
    channel: 'telegram',
    id: String(id),
    name: 'Person',
    role: id === 1 ? 'owner' : 'guest',
  });
const stop = startChannels(host);

async function allAnswered(senders) {
  const wanted = api.sent.length + senders.length;
  for (const sender of senders) sender.says('Hello');
  while (api.sent.length < wanted) await sleep(1);
}
show('one message to its reply', await medianOf(15, () => allAnswered(people.slice(0, 1))));
show('20 chats at once', await medianOf(3, () => allAnswered(people)));
await stop();
await host.close();
api.stop();
await model.stop();
