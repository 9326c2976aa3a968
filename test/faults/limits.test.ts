// Input past each stated limit, given to a gateway whose heap is capped. The huge files are sparse: to read one whole
// would take more memory than is allowed here, so a refusal within the cap is also a quick one.
import { mkdirSync, truncateSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, writeFile } from '../support/home.ts';
import { PNG } from '../support/raw-provider.ts';
import { calling, homeWithModel } from './model.ts';
import { expectPlain, troubleWith } from './plain.ts';
import { eventually, launchGateway } from './processes.ts';
import { report } from './scale.ts';

const MIB = 2 ** 20;
const long = (chars) => 'word '.repeat(chars / 5 + 1);

function huge(path, start = '') {
  writeFile(path, start);
  truncateSync(path, 1500 * MIB);
  return path;
}

/** Sends until it is answered, as a client that never states its length. */
const sendForEver = ({ url }, authorization) =>
  new Promise((resolve) => {
    const sending = request(
      `${url}/api/chat.send`,
      { method: 'POST', headers: { authorization } },
      (response) => {
        resolve(response.statusCode);
        sending.destroy();
      },
    );
    const more = () => sending.write(Buffer.alloc(MIB, ' '), (error) => error || more());
    sending.on('error', ({ code }) => resolve(code));
    more();
  });

test.skipIf(process.platform === 'win32')(
  'input past a limit is refused, under a cap on memory',
  { timeout: 180_000 },
  async () => {
    let tool;
    const apus = await homeWithModel(({ isAfterTool }) =>
      isAfterTool || !tool ? 'Done.' : calling(...tool),
    );
    await apus.host.close();
    apus.env.APUS_GATEWAY_TOKEN = 'for this test';
    const gateway = await launchGateway(apus, { flags: ['--max-old-space-size=128', '--expose-gc'] });
    const { call } = gateway;
    const elsewhere = scratchFolder();
    const schedule = { kind: 'every', everyMs: 3_600_000 };
    const using = (...asked) => (
      (tool = asked),
      call('chat.send', { text: 'Go' }).finally(() => (tool = undefined))
    );
    huge(apus.path('huge.md'));
    huge(apus.path('huge.png'));
    writeFile(join(elsewhere, 'skill/SKILL.md'), '---\nname: big\ndescription: Big\n---\n');
    huge(join(elsewhere, 'skill/data.bin'));
    mkdirSync(join(elsewhere, 'empty'));

    const attachments = [
      { name: 'a.png', mediaType: 'image/png', base64: PNG.slice(0, 16) + 'AAAA'.repeat(2 * MIB) },
    ];
    const refusals = {
      request: [/16 MiB/, () => call('chat.send', { text: long(17 * MIB) })],
      message: [/500000 characters/, () => call('chat.send', { text: long(15 * MIB) })],
      attachment: [/5 Mi?B/, () => call('chat.send', { text: 'Look', attachments })],
      save: [/2 MiB/, () => call('agents.files.set', { name: 'a.md', content: long(15 * MIB) })],
      'file name': [
        /too long|at most/,
        () => call('agents.files.set', { name: 'a/'.repeat(MIB) + 'a', content: '' }),
      ],
      open: [/2 MiB|too large/, () => call('agents.files.get', { name: 'huge.md' })],
      overwrite: [/too large/, () => call('agents.files.set', { name: 'huge.md', content: '' })],
      question: [/2,?000/, () => call('memory.search', { query: long(15 * MIB) })],
      'search of chats': [/500/, () => call('sessions.search', { query: long(15 * MIB) })],
      job: [/20,000/, () => call('jobs.add', { name: 'Job', message: long(15 * MIB), schedule })],
      fact: [/500/, () => call('facts.add', { text: long(15 * MIB) })],
      settings: [/too long/, () => call('config.text.set', { content: long(15 * MIB), baseHash: '' })],
      setting: [
        /too long|too large|at most/,
        () => call('config.set', { key: 'agents.defaults.persona', value: long(15 * MIB) }),
      ],
      skill: [/8 MiB/, () => call('skills.add', { source: join(elsewhere, 'skill') })],
      import: [
        /256 M|too large|larger/,
        () =>
          call('migrate.plan', {
            from: 'openclaw',
            source: join(huge(join(elsewhere, 'claw/openclaw.json')), '..'),
          }),
      ],
      archive: [
        /not a whole/,
        () =>
          call('moving.restore', { source: huge(join(elsewhere, 'a.tar.gz')), to: join(elsewhere, 'empty') }),
      ],
      read: [/2 MiB|too large/, () => using('read', { path: 'huge.md' })],
      image: [/MB|MiB|too large/, () => using('read', { path: 'huge.png' })],
      command: [/too long|at most/, () => using('exec', { command: `echo ${long(200_000)}` })],
    };
    const times = [];
    for (const [name, [cause, attempt]] of Object.entries(refusals)) {
      const start = performance.now();
      const trouble = (await troubleWith(attempt())) ?? 'It worked.';
      times.push(`${name} ${Math.round(performance.now() - start)}`);
      expect.soft(trouble.length, name).toBeLessThan(1000);
      expectPlain(trouble.slice(0, 1000), cause, name);
    }
    expect([413, 'EPIPE', 'ECONNRESET']).toContain(await sendForEver(gateway, 'Bearer for this test'));

    // What Apus reads unasked is passed over, and stops nothing.
    for (const name of [
      'MEMORY.md',
      'HEARTBEAT.md',
      'memory/2026-01-01.md',
      'cron/jobs.json',
      'skills/big/SKILL.md',
    ])
      huge(apus.path(name), '- word\n');
    expect((await call('chat.send', { sessionKey: 'new', text: 'Hello' })).status).toBe('done');
    expect((await call('backup.now')).skipped.map(({ path }) => path)).toContain('MEMORY.md');
    expect((await call('jobs.list')).problems).toHaveLength(1);
    for (const doing of [
      ['memory.search', { query: 'word' }],
      ['skills.list'],
      ['doctor.run'],
      ['background.status'],
    ])
      expect(await troubleWith(call(...doing))).toBeUndefined();

    await gateway.order({ measure: true });
    await eventually(() => gateway.seen.measured).toBeDefined();
    report(
      `Limits: at most ${Math.round(gateway.seen.measured.peak / MIB)} MiB resident. In ms: ${times.join(', ')}`,
    );
    expect(gateway.seen.measured.peak / MIB).toBeLessThan(600);
  },
);
