import { randomUUID } from 'node:crypto';
import { globSync } from 'node:fs';
import { expect } from 'vitest';
import { readyHome } from '../support/home.ts';
import { killGateway } from './killing.ts';
import { calling, homeWithModel } from './model.ts';
import { eventually } from './processes.ts';

const timesIn = (text, word) => text.split(word).length - 1;

killGateway('kill -9 in turns', 150, async () => {
  const idIn = (text) => /note-[\w-]{36}/.exec(text)?.[0];
  const apus = await homeWithModel(({ asked, isAfterTool }) =>
    isAfterTool || !idIn(asked) ? `Kept ${idIn(asked)}` : calling('memory_save', { text: idIn(asked) }),
  );
  const answered = new Set();
  const heard = [];
  // Two write to one conversation, so that there is always a message in the queue.
  const keys = ['one', 'one', 'two'];
  return {
    apus,
    begin: async (gateway) => heard.push(await gateway.listen()),
    workers: keys.map((sessionKey) => async ({ call }) => {
      const turnId = randomUUID();
      const turn = await call('chat.send', { sessionKey, turnId, text: `note-${turnId}` });
      expect(turn.status).toBe('done');
      answered.add(turnId);
    }),
    async check({ call }) {
      let turns;
      await eventually(async () => {
        const { sessions } = await call('sessions.list');
        const all = sessions.map(({ key }) => call('sessions.get', { sessionKey: key, limit: 10_000 }));
        turns = (await Promise.all(all)).flatMap((session) => session.turns);
        return turns.filter(({ status }) => !['done', 'interrupted'].includes(status));
      }).toEqual([]);
      const stored = new Map(turns.map((turn) => [turn.id, turn]));
      expect(stored.size).toBe(turns.length);
      // A message that a window has shown is acknowledged too.
      const shown = heard.flat().flatMap(({ turn }) => turn?.id ?? []);
      expect(shown.filter((id) => !stored.has(id))).toEqual([]);
      for (const id of answered) expect(stored.get(id)?.parts.at(-1).text).toBe(`Kept note-${id}`);
      const logs = globSync('memory/*.md', { cwd: apus.folder }).map(apus.read).join('');
      for (const { id, parts } of turns)
        expect(parts[0]?.status === 'done' ? [1] : [0, 1]).toContain(timesIn(logs, id));
      const { changes } = await call('history.list', { limit: 50 });
      expect(changes.filter(({ author }) => author === 'outside')).toEqual([]);
    },
  };
});

killGateway('kill -9 in saves', 120, async ({ pick }) => {
  // In this mode, a save of SOUL.md that was taken for someone else's would pause the agent.
  const apus = await readyHome({ config: { integrity: { mode: 'enforce' } } });
  let version = 0;
  const files = ['SOUL.md', 'MEMORY.md', 'notes/deep/large.md'].map((name) => ({ name }));
  for (const file of files)
    await apus.call('agents.files.set', { name: file.name, content: (file.saved = '') });
  return {
    apus,
    workers: files.map((file) => async ({ call }) => {
      const lines = pick(file.name.includes('large') ? [1, 500, 20_000] : [1, 50]);
      file.sent = `Version ${++version}, für 测试.\n`.repeat(lines);
      await call('agents.files.set', { name: file.name, content: file.sent });
      file.saved = file.sent;
    }),
    async check({ call }) {
      for (const file of files) {
        const { name, saved, sent } = file;
        const onDisk = apus.read(name);
        expect(onDisk === saved || onDisk === sent, `${name} holds ${onDisk.slice(0, 40)}`).toBe(true);
        expect((await call('agents.files.get', { name })).content === onDisk).toBe(true);
        expect((await call('history.list', { path: name, limit: 1 })).changes[0].author).toBe('you');
        file.saved = onDisk;
      }
      await eventually(() => globSync('**/.apus-saving-*', { cwd: apus.folder })).toEqual([]);
    },
  };
});

killGateway('kill -9 while jobs fire', 160, async () => {
  let asks = '';
  const apus = await homeWithModel(({ asked }) => ((asks += asked), 'Done.'));
  const every = { name: 'beat', message: 'On the beat.', schedule: { kind: 'every', everyMs: 1000 } };
  const beat = await apus.call('jobs.add', every);
  const beats = new Map();
  const added = new Set();
  const runsOf = async (call, id) => (await call('jobs.runs', { id, limit: 1000 })).runs;
  async function addAndAwait({ call }) {
    const name = randomUUID();
    const schedule = { kind: 'at', at: new Date(Date.now() + 400).toISOString() };
    const job = await call('jobs.add', { name, message: name, schedule }).catch((error) => {
      // On a busy computer that time can be past on arrival.
      if (error.code !== 'invalid_input') throw error;
    });
    if (job) added.add(name);
    while (job && !(await runsOf(call, job.id))[0]?.endedAt);
  }
  return {
    apus,
    workers: [addAndAwait, addAndAwait],
    async check({ call }) {
      const { jobs, problems } = await call('jobs.list');
      expect(problems).toEqual([]);
      expect(jobs.map(({ name }) => name)).toEqual(expect.arrayContaining(['beat', ...added]));
      for (const { id, name, reason } of jobs.filter((job) => job.id !== beat.id)) {
        // One that was cut off while it was being added may be there, paused.
        if (added.has(name)) {
          const statuses = async () => (await runsOf(call, id)).map(({ status }) => status).join();
          await eventually(statuses).toMatch(/^(done|interrupted)$/);
          expect((await statuses()) === 'done' ? [1] : [0, 1], reason).toContain(timesIn(asks, name));
        }
        await call('jobs.remove', { id });
      }
      added.clear();
      const asked = timesIn(asks, every.message);
      for (const run of await runsOf(call, beat.id)) if (run.startedAt) beats.set(run.id, run.dueAt);
      expect(new Set(beats.values()).size).toBe(beats.size);
      expect(asked).toBeLessThanOrEqual(beats.size);
      expect((await call('jobs.get', { id: beat.id })).status).toBe('on');
    },
  };
});
