import { expect, test } from 'vitest';
import { talkingHome } from '../support/home.ts';
import { storeConversations } from '../support/long-conversation.ts';
import { filesHolding } from '../support/scratch-home.ts';

test('a prompt is kept while any conversation was sent it, and goes with the last', async () => {
  const { call, say, host } = await talkingHome();
  const holding = (text) => host.agentDatabase('main').all('SELECT 1 FROM pieces WHERE instr(text, ?)', text);
  await call('agents.files.set', { name: 'MEMORY.md', content: '- Keeps bees\n' });
  await say('Hello', { sessionKey: 'one' });
  const { id } = await say('Hello', { sessionKey: 'two' });
  await call('agents.files.set', { name: 'MEMORY.md', content: '- Keeps goats\n' });
  await say('Hello', { sessionKey: 'one' });
  const sent = await call('context.ofTurn', { turnId: id });

  await call('sessions.delete', { sessionKey: 'one' });
  expect(holding('Keeps goats')).toEqual([]);
  expect(await call('context.ofTurn', { turnId: id })).toEqual(sent);
  await call('sessions.delete', { sessionKey: 'two' });
  expect(holding('')).toEqual([]);
});

test('a long conversation leaves no word on the disk, and the others stay', async () => {
  const { call, say, state } = await talkingHome();
  storeConversations(state, { turns: 700, conversations: 2 });
  await say('The quokka sleeps');
  expect((await call('memory.search', { query: 'quokka' })).results).toHaveLength(1);

  await call('sessions.delete', { sessionKey: 'main' });
  expect(filesHolding(state, 'quokka')).toEqual([]);
  expect((await call('sessions.list', {})).sessions).toHaveLength(2);
  expect((await call('memory.search', { query: 'topic' })).results).toHaveLength(2);
});
