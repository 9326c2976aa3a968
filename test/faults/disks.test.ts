import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { telegramHome } from '../channels/support.ts';
import { scratchFolder } from '../support/home.ts';
import { calling, homeWithModel } from './model.ts';
import { ownDisks } from './own-disk.ts';
import { expectPlain, troubleWith } from './plain.ts';
import { eventually, launch, launchGateway } from './processes.ts';

vi.setConfig({ testTimeout: 120_000 });

let count = 0;
const schedule = { kind: 'every', everyMs: 3_600_000 };

/** All that the owner may try. Each gives a procedure and its input. */
const doings = {
  save: () => ['agents.files.set', { name: 'kept.md', content: `Version ${++count}\n` }],
  create: () => ['agents.files.set', { name: `new/${++count}.md`, content: 'New\n' }],
  remember: () => ['chat.send', { text: `Remember ${++count}` }],
  schedule: () => ['jobs.add', { name: `Job ${++count}`, message: 'Go', schedule }],
  backUp: () => ['backup.now'],
  sync: () => ['remote.sync'],
  configure: () => ['config.set', { key: 'agents.defaults.bootstrapMaxChars', value: 9000 + ++count }],
  search: () => ['memory.search', { query: 'remember' }],
  addAgent: () => ['agents.add', { id: `other${++count}` }],
  rename: () => ['sessions.rename', { sessionKey: 'main', title: `Title ${++count}` }],
  read: () => ['agents.files.get', { name: 'kept.md' }],
  examine: () => ['doctor.run'],
};
const writingFiles = ['save', 'create', 'remember', 'schedule', 'backUp', 'sync'];

async function homeInUse() {
  const apus = await homeWithModel(({ asked, isAfterTool }) =>
    isAfterTool ? 'Done.' : calling('memory_save', { text: asked }),
  );
  await apus.call('remote.connect', { url: join(scratchFolder(), 'remote') });
  for (const doing of [doings.save, doings.remember]) await apus.call(...doing());
  await apus.host.close();
  apus.env.APUS_GATEWAY_TOKEN = 'for this test';
  return apus;
}

/** While the trouble lasts, `failing` fail, and any failure is plain. After it, the same gateway does everything. */
async function goThrough(gateway, { begin, end, cause, failing, commands }) {
  const kept = async () => [
    (await gateway.call(...doings.read())).content,
    (await gateway.call('sessions.get', { sessionKey: 'main' })).turns[0],
  ];
  const before = await kept();
  await begin();
  for (const [name, doing] of Object.entries(doings)) {
    const trouble = await troubleWith(gateway.call(...doing()));
    if (trouble || failing.includes(name)) expectPlain(trouble ?? 'It worked.', cause, name);
  }
  for (const command of commands) {
    const { code, stderr } = await command().ended;
    expect(code).toBe(1);
    expectPlain(stderr, cause);
  }
  await end();
  expect(await kept()).toEqual(before);
  for (const [name, doing] of Object.entries(doings))
    expect(await troubleWith(gateway.call(...doing())), name).toBeUndefined();
  const { turns } = await gateway.call('sessions.get', { sessionKey: 'main' });
  expect(turns.filter(({ status }) => status === 'running')).toEqual([]);
  const { changes } = await gateway.call('history.list', {});
  expect(changes.filter(({ author }) => author === 'outside')).toEqual([]);
  // The watcher and the backup are at work again, unasked.
  await gateway.writeByHand('by hand.md');
  await eventually(async () => (await gateway.call('backup.status')).commits[0].message).toContain('by hand');
  expectPlain(gateway.seen.stderr, /^/, 'the log');
}

async function gatewayOn(apus, { through, inside }) {
  const writeByHand = (name) => fs.writeFileSync(inside(apus.path(name)), 'Mine\n');
  return { ...(await launchGateway(apus, { through })), writeByHand };
}

const backUpNow =
  (apus, { through }) =>
  () =>
    launch(apus, ['backup', 'now'], { through });

test('a full disk under everything', async ({ skip }) => {
  const [disks, apus] = [await ownDisks(skip), await homeInUse()];
  const { fill, free } = disks.moveToSmallDisk(apus.state);
  const cause = /disk is full/;
  fill();
  const { stderr } = await launch(apus, ['gateway', 'start'], disks).ended;
  expectPlain(stderr, cause, 'starting');
  const waiting = launch(apus, ['gateway', 'run'], disks);
  await eventually(() => waiting.seen.stderr).toContain('start by itself');
  expectPlain(waiting.seen.stderr, cause, 'waiting');
  free();
  await eventually(() => waiting.seen.stdout).toContain('listening at');
  await waiting.kill();
  await goThrough(await gatewayOn(apus, disks), {
    begin: fill,
    end: free,
    cause,
    failing: [...writingFiles, 'configure', 'addAgent', 'rename'],
    commands: [backUpNow(apus, disks), () => launch(apus, ['agent', '-m', 'Hello'], disks)],
  });
});

test("the app's gateway starts by itself once there is room", async ({ skip }) => {
  const [disks, apus] = [await ownDisks(skip), await homeInUse()];
  const { fill, free } = disks.moveToSmallDisk(apus.state);
  fill();
  const script = join(import.meta.dirname, 'supervise.ts');
  const { seen } = launch(apus, [], { ...disks, script });
  await eventually(() => seen.stdout).toMatch(/^starting\nfailed .*disk is full.*start by itself.\n$/);
  free();
  await eventually(() => seen.stdout).toMatch(/itself.\nstarting\nrunning\n$/);
});

test.for([
  ['read-only', 'makeReadOnly', /read-only/],
  ['vanished', 'makeEmpty', /has gone/],
])('a %s workspace', async ([, spoil, cause], { skip }) => {
  const [disks, apus] = [await ownDisks(skip), await homeInUse()];
  await goThrough(await gatewayOn(apus, disks), {
    begin: () => disks[spoil](apus.folder),
    end() {
      if (spoil === 'makeEmpty') expect(fs.readdirSync(disks.inside(apus.folder))).toEqual([]);
      disks.restore(apus.folder);
    },
    cause,
    failing: writingFiles,
    commands: [backUpNow(apus, disks)],
  });
});

test('a reply that the disk has no room for is kept once it has', async ({ skip }) => {
  const disks = await ownDisks(skip);
  const apus = await homeWithModel(() => (fill(), 'A reply worth keeping.'));
  await apus.host.close();
  apus.env.APUS_GATEWAY_TOKEN = 'for this test';
  const { fill, free } = disks.moveToSmallDisk(apus.state);
  const { call } = await launchGateway(apus, disks);
  expectPlain(await troubleWith(call('chat.send', { text: 'First' })), /disk is full/);
  free();
  const stored = async () => (await call('sessions.get', { sessionKey: 'main' })).turns[0];
  await eventually(stored).toMatchObject({
    text: 'First',
    parts: [{ text: 'A reply worth keeping.' }],
  });
  expect((await stored()).status).not.toBe('running');
});

test('a job that ends on a full disk holds up none of its later runs', async ({ skip }) => {
  let [whileAnswering, runs] = [undefined, 0];
  const disks = await ownDisks(skip);
  const apus = await homeWithModel(() => (runs++, whileAnswering?.(), 'Done.'));
  await apus.host.close();
  apus.env.APUS_GATEWAY_TOKEN = 'for this test';
  const { fill, free } = disks.moveToSmallDisk(apus.state);
  const { call, seen, order } = await launchGateway(apus, disks);
  whileAnswering = () => ((whileAnswering = undefined), fill());
  await call('jobs.add', { name: 'Beat', message: 'Go', schedule: { kind: 'every', everyMs: 1000 } });
  await eventually(() => seen.stderr).toContain('the jobs of main');
  free();
  const before = runs;
  await order({ clockMs: 60_000 });
  await eventually(() => runs).toBeGreaterThan(before);
  expectPlain(seen.stderr, /disk is full/);
});

test.for(['before it arrives', 'while it is answered'])(
  'a Telegram message is answered once there is room, if the disk fills %s',
  async (when, { skip }) => {
    const [disks, apus] = [await ownDisks(skip), await telegramHome({ start: false })];
    const { api, model, owner } = apus;
    await apus.host.close();
    apus.env.APUS_GATEWAY_TOKEN = 'for this test';
    const { fill, free } = disks.moveToSmallDisk(apus.state);
    const { seen } = await launchGateway(apus, disks);
    await apus.chat(owner, 'First');
    if (when === 'before it arrives') fill();
    else model.willReply(() => (fill(), 'Noted.'));
    owner.says('Second');
    await eventually(() => seen.stderr).toMatch(/(telegram|answering).*disk is full/);
    free();
    await eventually(() => api.textsTo(owner).length).toBeGreaterThan(1);
    expect(model.requests).toHaveLength(2);
    expect(api.textsTo(owner).at(-1)).toContain('Noted.');
    expectPlain(seen.stderr, /disk is full/);
  },
);
