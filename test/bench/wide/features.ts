// What is timed. Each entry is a name and its work; `once` marks work that cannot be repeated, or need not be,
// and `slow` what takes minutes at the largest size.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../../../src-main/platform/sqlite.ts';
import { githubToken } from '../../support/keys.ts';
import { logOf, question } from '../logs.ts';
import { put } from '../support.ts';
import { skillOf } from './home.ts';
import { hourly, main, READS, TOOL_INPUTS } from './inputs.ts';

const largeText = () => Array.from({ length: 900 }, () => logOf(Date.now())).join('');

const once = { runs: 1 };
const slow = { runs: 1, isSlow: true };

export function overHttp({ call, turn, root, folder }) {
  const unique = () => `${Date.now()}`;
  const save = (name, content) => call('agents.files.set', { name, content });
  const lastChange = async () => (await call('history.list', { limit: 1 })).changes[0].id;
  const savedChange = () => save('notes/saved.md', unique()).then(lastChange);
  const waiting = async () => (await call('review.list', {})).changes.map(({ id }) => id);
  const equalLines = (...ends) => `${ends.join(`\n${'- same\n'.repeat(149_000)}`)}\n`;
  const addFact = () => call('facts.add', { text: `Owns boat${unique()}` });
  const addJob = () => call('jobs.add', hourly);
  const removeJob = () => call('jobs.remove', { id: hourly.name });
  async function use(tool) {
    const ended = await call('chat.send', { sessionKey: `tools-${unique()}`, text: `Use ${tool}.` });
    if (ended.parts[0].status !== 'done') throw new Error(JSON.stringify(ended.parts[0]));
    return ended;
  }
  /** Other work must be able to write all the while. */
  async function whileSaving(work) {
    let isDone = false;
    const done = work.finally(() => (isDone = true));
    while (!isDone) await save('notes/saved.md', unique()).then(() => Promise.race([done, sleep(500)]));
    return done;
  }
  const kept = {};
  return [
    ['a turn', () => turn('warm'), { runs: 21 }],
    ['a turn in the longest conversation', () => call('chat.send', { ...main, text: 'Hello' }), { runs: 5 }],
    ...Object.keys(TOOL_INPUTS).map((tool) => [`a turn that uses ${tool}`, () => use(tool)]),
    ['a save', () => save('notes/saved.md', unique()), { runs: 11 }],
    [
      'a save of a log, then a turn',
      () => save('memory/1926-01-01.md', `- ${unique()}\n`).then(() => turn('warm')),
      { runs: 5 },
    ],
    [
      'a save of MEMORY.md, then a turn',
      () => save('MEMORY.md', `- ${unique()}\n`).then(() => turn('warm')),
      { runs: 5 },
    ],
    [
      'a save of 2 MB',
      (text) => save('notes/large.md', text),
      { before: largeText, after: () => call('agents.files.delete', { name: 'notes/large.md' }) },
    ],
    ['backup.now', () => call('backup.now', {}), { before: () => save('notes/saved.md', unique()) }],
    ...READS.map(([name, input]) => [name, () => call(name.split(',')[0], input)]),
    ['memory.search', () => call('memory.search', { query: question() }), { runs: 11 }],
    [
      'memory.search, after a new log',
      () => call('memory.search', { query: question() }),
      { before: () => save('memory/1925-01-01.md', logOf(unique())) },
    ],
    ['history.diff', (id) => call('history.diff', { id }), { before: savedChange }],
    ['history.undo', (id) => call('history.undo', { id }), { before: savedChange }],
    ['history.restore', (id) => call('history.restore', { id }), { before: savedChange }],
    [
      'history.undoTurn',
      ({ id }) => call('history.undoTurn', { turnId: id }),
      { before: () => use('memory_save') },
    ],
    [
      'agents.files.move and delete',
      async () => {
        await call('agents.files.move', { name: 'notes/here.md', to: 'notes/there.md' });
        await call('agents.files.delete', { name: 'notes/there.md' });
      },
      { before: () => save('notes/here.md', unique()) },
    ],
    ['facts.add', addFact],
    ...['confirm', 'correct', 'reject'].map((name) => [
      `facts.${name}`,
      ({ fact }) => call(`facts.${name}`, { id: fact.id, text: `Owns no boat${unique()}` }),
      { before: addFact },
    ]),
    ['facts.extract', () => call('facts.extract', {}), { before: () => turn('warm') }],
    ['jobs.add', addJob, { after: removeJob }],
    ...['get', 'edit', 'disable', 'enable', 'run'].map((name) => [
      `jobs.${name}`,
      ({ id }) => call(`jobs.${name}`, { id, message: unique() }),
      { before: addJob, after: removeJob },
    ]),
    ['jobs.remove', removeJob, { before: addJob }],
    [
      'skills.add and remove',
      async () => {
        await call('skills.add', { source: join(folder, 'skill') });
        await call('skills.remove', { name: 'skill-added' });
      },
      { before: () => put(join(folder, 'skill/SKILL.md'), skillOf('added')) },
    ],
    [
      'skills.read',
      (name) => call('skills.read', { name }),
      { before: async () => (kept.skill ??= (await call('skills.list', {})).skills[0].name) },
    ],
    ['sessions.rename', () => call('sessions.rename', { ...main, title: unique() })],
    ['sessions.export, long', () => call('sessions.export', { sessionKey: 'long' }), once],
    [
      'sessions.export, long, as JSON',
      () => call('sessions.export', { sessionKey: 'long', format: 'json' }),
      once,
    ],
    ['sessions.export, all', () => call('sessions.export', {}), once],
    [
      'doctor.run, history unchecked',
      () => call('doctor.run', {}),
      {
        ...slow,
        before: () =>
          connect(join(root, '../state/apus.sqlite'), 5000).exec('DELETE FROM clean_commits').close(),
      },
    ],
    ['doctor.run, deep', () => call('doctor.run', { deep: true }), once],
    ['sessions.delete, short', () => call('sessions.delete', { sessionKey: 'short' }), once],
    ['sessions.delete, long', () => call('sessions.delete', { sessionKey: 'long' }), once],
    [
      'facts.forget',
      () => whileSaving(call('facts.forget', { what: 'zeppelin' })),
      { ...once, before: () => call('facts.add', { text: 'Owns a zeppelin' }) },
    ],
    [
      'leaks.redact',
      () => call('leaks.redact', { path: 'notes/key.md' }),
      { ...once, before: () => save('notes/key.md', githubToken()) },
    ],
    [
      'a save that merges 2 MiB',
      (baseHash) =>
        call('agents.files.set', { name: 'notes/large.md', content: equalLines(1, 'b', 3), baseHash }),
      {
        ...once,
        async before() {
          const { hash } = await save('notes/large.md', equalLines(1, 2, 3));
          await save('notes/large.md', equalLines('a', 2, 'c'));
          return hash;
        },
        after: () => call('agents.files.delete', { name: 'notes/large.md' }),
      },
    ],
    [
      'context.ofDraft, 2 MB',
      () =>
        call('context.ofDraft', {
          path: 'MEMORY.md',
          content: largeText(),
        }),
      once,
    ],
    [
      'review.decideMany, 200 edits',
      (ids) => call('review.decideMany', { ids, approve: true }),
      {
        ...once,
        before() {
          for (let at = 0; at < 200; at++)
            put(join(root, `skills/more/more-${at}/SKILL.md`), skillOf(`more-${at}`));
          return waiting();
        },
        async after() {
          rmSync(join(root, 'skills/more'), { recursive: true });
          await call('review.decideMany', { ids: await waiting(), approve: true });
        },
      },
    ],
    [
      'moving.export',
      () => call('moving.export', { file: join(folder, 'agent.tar.gz'), replace: true }),
      once,
    ],
    [
      'moving.export, with conversations',
      () => call('moving.export', { file: join(folder, 'agent.tar.gz'), replace: true, conversations: true }),
      slow,
    ],
    [
      'remote.connect and sync',
      () => call('remote.connect', { url: join(folder, 'remote.git') }).then(() => call('remote.sync', {})),
      {
        ...once,
        before: () => execFileSync('git', ['init', '--quiet', '--bare', join(folder, 'remote.git')]),
        after: () => call('remote.remove', {}),
      },
    ],
    ['memory.index, rebuilt', () => call('memory.index', { rebuild: true }), slow],
  ];
}

/** For a gateway in an empty home, with the archive that `moving.export` left. */
export const movingIn = ({ call, folder }) => [
  [
    'moving.restore',
    () => call('moving.restore', { source: join(folder, 'agent.tar.gz'), to: join(folder, 'restored') }),
    slow,
  ],
];
