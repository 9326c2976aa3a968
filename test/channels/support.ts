import { expect, onTestFinished, vi } from 'vitest';
import { startChannels } from '../../src-main/api/services/channels.ts';
import { recordPeer } from '../../src-main/channels/peers.ts';
import { BOT, botToken, startBotApi } from '../support/bot-api.ts';
import { talkingHome } from '../support/home.ts';

export const MENTION = `@${BOT.username}`;
export const eventually = (look) => expect.poll(look, { timeout: 20_000, interval: 10 });

/** A reply of the model's that waits until it is released. */
export function heldReply() {
  const { promise, resolve } = Promise.withResolvers();
  onTestFinished(() => resolve('Late.'));
  return { step: () => promise, release: resolve };
}

/** A home whose bot is at the stand-in, with its owner and a guest paired. */
export async function telegramHome({ telegram, start = true, paired = true, ...options } = {}) {
  const api = await startBotApi();
  onTestFinished(() => api.stop());
  const channels = { telegram: { botToken: '${TEST_BOT_TOKEN}', apiRoot: api.apiRoot, ...telegram } };
  const apus = await talkingHome({ ...options, config: { channels, ...options.config } });
  vi.stubEnv('TEST_BOT_TOKEN', (apus.env.TEST_BOT_TOKEN = botToken()));
  const people = { owner: api.person(11, 'Owner'), guest: api.person(22, 'Guest') };
  for (const [role, { id, from }] of paired ? Object.entries(people) : [])
    recordPeer(apus.host.stateDatabase(), {
      channel: 'telegram',
      id: String(id),
      name: from.first_name,
      role,
    });
  const told = [];
  apus.host.onEvent((event) => event.type === 'owner.told' && told.push(event.text));

  function serve(host = apus.host) {
    const stopChannels = startChannels(host);
    const stop = () => Promise.all([stopChannels(), host.turns.stopAll()]);
    onTestFinished(stop);
    return stop;
  }

  /** Sends a message, and gives the next one in that chat. */
  async function chat(person, text, more = {}) {
    const place = more.chat ?? person;
    const before = api.textsTo(place).length;
    person.says(text, more);
    await eventually(() => api.textsTo(place).length).toBeGreaterThan(before);
    return api.textsTo(place)[before];
  }

  return {
    ...apus,
    ...people,
    api,
    told,
    serve,
    chat,
    stop: start ? serve() : undefined,
    stranger: api.person(33, 'Stranger'),
    /** Resolves once all that was sent before it has been heard. */
    heard: () => eventually(() => api.state.updates).toEqual([]),
    lastAsked: () => JSON.stringify(apus.model.requests.at(-1).messages.at(-1).content),
  };
}
