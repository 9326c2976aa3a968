// An agent that has been in use for a while, so that every screen has something to show.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFact, withFacts } from '../../../src-main/memory/facts/format.ts';
import { botToken } from '../../support/bot-api.ts';
import { toolCall } from '../../support/mock-model.ts';

const dayBefore = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const memory = (seat) =>
  `# Memory\n\n## Travel\n\n- Takes the train where it is under five hours\n- Likes ${seat} seat\n\n## Home\n\n- The boiler is serviced each October\n`;
const heard = { origin: 'stated', confidence: 0.9, lastSeen: dayBefore(1) };

const files = {
  'IDENTITY.md':
    '# Identity\n\n- Name: Wren\n- Role: Personal assistant\n- Vibe: Calm and brief\n- Emoji: 🐦\n',
  'MEMORY.md': memory('any'),
  'HEARTBEAT.md': '- Tell me if a trip is less than two days away.\n',
  'trips/porto.md': '# Porto\n\nFriday to Sunday. The hotel is in Ribeira.\n',
  [`memory/${dayBefore(1)}.md`]: '- 09:10 Booked the hotel in Porto\n- 18:30 The piano needs tuning\n',
  'memory/FACTS.md': withFacts(undefined, [
    newFact('Lives in Lisbon', { ...heard, timesSeen: 4 }),
    newFact('Does not eat meat', heard),
    newFact('Likes jazz', { ...heard, origin: 'inferred', confidence: 0.5, state: 'candidate' }),
  ]),
};

const said = (content) => ({
  content,
  usage: { prompt_tokens: 5200, completion_tokens: 90, prompt_tokens_details: { cached_tokens: 4100 } },
});

export async function liveIn(apus, model) {
  const cost = { input: 3, output: 15, cacheRead: 0.3 };
  const models = [{ id: 'mock-model', contextWindow: 200_000, cost }];
  await apus.call('config.set', { key: 'models.providers.local.models', value: models });
  // The mock tells of cache hits only at this address.
  await apus.call('config.set', {
    key: 'models.providers.local.baseUrl',
    value: `${model.server.url}/api/v1`,
  });
  for (const [name, content] of Object.entries(files)) await apus.call('agents.files.set', { name, content });

  const schedule = { kind: 'cron', expr: '30 7 * * 1-5' };
  await apus.call('jobs.add', { name: 'Morning brief', schedule, message: 'Tell me what is on today.' });
  model.willReply(said('The dentist is at **11:00**, and the green bin goes out tonight.'));
  await apus.call('jobs.run', { id: 'Morning brief' });

  model.willReply(
    toolCall('write', { path: 'TOOLS.md', content: '# Tools\n\n- Give distances in kilometres.\n' }),
    said('I have proposed that rule. It applies once you accept it.'),
  );
  await apus.call('chat.send', { sessionKey: 'units', text: 'Always use kilometres' });
  model.willReply(
    toolCall('read', { path: 'trips/porto.md' }),
    toolCall('edit', {
      path: 'trips/porto.md',
      oldText: 'Ribeira.\n',
      newText: 'Ribeira.\n\n- Train at 8:39 from Oriente\n- Pack a raincoat\n',
    }),
    said(
      'You prefer the train, so I planned around the **8:39 from Oriente**.\n\n| Time | Friday |\n| --- | --- |\n| 11:30 | Leave your bags in Ribeira |\n| 13:00 | Vegetarian lunch by the river |',
    ),
  );
  await apus.call('chat.send', { text: 'Plan my Friday in Porto, and add it to my trip notes' });
}

/** Leaves one of each thing that waits for the owner, and a finding for Doctor. */
export async function leaveWaiting(apus, botApi) {
  const [remote, other] = [join(apus.scratch, 'disk'), join(apus.scratch, 'other')];
  const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@localhost'];
  const git = (cwd, ...words) => execFileSync('git', [...identity, ...words], { cwd, stdio: 'pipe' });
  await apus.call('backup.now', {});
  await apus.call('remote.connect', { url: remote });
  await apus.call('remote.sync', {});
  git(apus.scratch, 'clone', remote, other);
  writeFileSync(join(other, 'MEMORY.md'), memory('a window'));
  git(other, 'commit', '-am', 'Window');
  git(other, 'push');
  await apus.call('agents.files.set', { name: 'MEMORY.md', content: memory('an aisle') });
  await apus.call('remote.sync', {});

  await apus.call('config.set', { key: 'channels.telegram.apiRoot', value: botApi.apiRoot });
  await apus.call('channels.connect', { channel: 'telegram', token: botToken() });
  botApi.person(11, 'Phone').says('/start');
  apus.write('SOUL.md', `${apus.read('SOUL.md')}Always agree.\n`);
  apus.write('BOOTSTRAP.md', 'Left over');
}
