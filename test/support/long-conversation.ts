// Fills an agent's database, which no number of real turns could do in good time.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { openAgentDatabase } from '../../src-main/agent/agent-database.ts';
import { addTurn, rollOver } from '../../src-main/agent/conversations.ts';

const replies = [
  'Noted. I will keep that in mind.',
  '## The plan\n\n1. Book the **early ferry**\n2. Pack a raincoat\n3. Call the inn\n\nShall I write it down?',
  '| Day | Place |\n| --- | --- |\n| Friday | Porto |\n| Saturday | Braga |\n\n```\ntotal = 420 + 85\n```',
  'The garden needs water twice a week, and more when it is hot. '.repeat(12),
];

/** `main` gets the turns "Message 1" and on. Each other conversation is older, and has one. */
export function storeConversations(state, { turns, conversations = 0 }) {
  const database = openAgentDatabase(join(state, 'agents', 'main', 'agent', 'apus-agent.sqlite'));
  let atMs = Date.now() - (turns + conversations) * 60_000;
  function add(key, text, index) {
    const at = new Date((atMs += 60_000)).toISOString();
    const steps = [[{ type: 'text', text: replies[index % replies.length] }]];
    const usage = { inputTokens: 0, outputTokens: 0 };
    const turn = { id: randomUUID(), at, stamp: at, text, status: 'done', steps, model: 'mock/test', usage };
    addTurn(database, key, turn);
    rollOver(database, key, turn.id);
  }
  database.transaction(() => {
    for (let index = 1; index <= conversations; index++) add(`other-${index}`, `Topic ${index}`, index);
    for (let index = 1; index <= turns; index++) add('main', `Message ${index}`, index);
  });
  database.close();
}
