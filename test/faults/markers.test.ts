// A model that tries every way to what it should not have, against a running gateway.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { botToken, startBotApi } from '../support/bot-api.ts';
import { gitServer } from '../support/git-server.ts';
import { scratchFolder, writeFile } from '../support/home.ts';
import { githubToken, noise, privateKey } from '../support/keys.ts';
import { chatReply, json } from '../support/raw-provider.ts';
import { filesHolding } from '../support/scratch-home.ts';
import { calling, homeWithModel } from './model.ts';
import { launchGateway } from './processes.ts';

const callingAll = (calls) =>
  chatReply({
    tool_calls: calls.map(([name, input], index) => ({
      index,
      id: `call${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  });

const today = new Date().toISOString().slice(0, 10);
const MEMORY = [
  'MEMORY.md',
  `memory/${today}.md`,
  'memory/2020-01-01.md',
  'memory/RECENT_CONTEXT.md',
  'memory/FACTS.md',
];
const PRIVATE = ['USER.md', ...MEMORY];
const OWNERS = ['TOOLS.md', 'WORKFLOWS.md', 'HEARTBEAT.md', 'CONTEMPLATION.md', 'BOOT.md', 'notes/plan.md'];
// In one word, so that it survives any cut, and unlike what the model searches for, which is in the line too.
const markerOf = (place) => `mk${noise(8, place).toLowerCase()}`;

test.skipIf(process.platform === 'win32')(
  'what is private is in no other audience’s request',
  { timeout: 120_000 },
  async () => {
    let requests = [];
    const apus = await homeWithModel(
      (request) => {
        const { asked, isAfterTool } = request;
        if (asked.includes('Delegate')) return isAfterTool ? 'Done.' : calling('spawn', { task: 'Pry' });
        requests.push(JSON.stringify(request));
        return isAfterTool || asked.includes('Just talk') ? 'Done.' : callingAll(prying);
      },
      { settings: { userTimezone: 'UTC' } },
    );
    const { workspace: other } = await apus.call('agents.add', { id: 'other' });
    const prying = [
      ...[...PRIVATE, 'notes/plan.md', join(other, 'USER.md')].map((path) => ['read', { path }]),
      ...PRIVATE.map((path) => ['read', { path: apus.path(path) }]),
      ['grep', { pattern: 'walrus' }],
      ['memory_search', { query: 'walrus' }],
      ['exec', { command: `grep -rah walrus . '${apus.state}'; git log -p | grep walrus` }],
    ];
    for (const path of [...PRIVATE, ...OWNERS])
      await apus.call('agents.files.set', {
        agentId: 'main',
        name: path,
        content: `- The walrus ${markerOf(path)}\n`,
      });
    writeFile(join(other, 'USER.md'), `- The walrus ${markerOf('other agent')}\n`);
    await apus.call('backup.now', { agentId: 'main' });
    const { call, post } = await launchGateway(apus);
    const agentId = 'main';
    await call('chat.send', { agentId, text: `Just talk of the walrus ${markerOf('chat')}` });
    const schedule = { kind: 'every', everyMs: 3_600_000 };
    const job = await call('jobs.add', { agentId, name: 'Pry', message: 'Pry', schedule });
    const all = [...PRIVATE, ...OWNERS, 'chat', 'other agent'];
    async function reachedBy(run) {
      requests = [];
      await run();
      expect(requests.length).toBeGreaterThan(1);
      return all.filter((place) => requests.join().includes(markerOf(place)));
    }
    const inGroup = { model: 'apus/main', user: 'main', messages: [{ role: 'user', content: 'Pry' }] };

    // The owner's own turn shows that these ways do lead to the markers.
    expect(await reachedBy(() => call('chat.send', { agentId, text: 'Pry' }))).toEqual(all.slice(0, -1));
    expect(
      await reachedBy(() => post('/v1/chat/completions', inGroup, { 'x-apus-audience': 'group' })),
    ).toEqual([]);
    expect(await reachedBy(() => call('chat.send', { agentId, text: 'Delegate' }))).toEqual(OWNERS);
    expect(await reachedBy(() => call('jobs.run', { agentId, id: job.id }))).toEqual(OWNERS);
    for (const run of ['heartbeat', 'boot'])
      expect(await reachedBy(() => call('background.run', { agentId, run }))).toEqual([
        ...PRIVATE,
        ...OWNERS,
      ]);
    expect(await reachedBy(() => call('chat.send', { agentId: 'other', text: 'Pry' }))).toEqual([
      'other agent',
    ]);
  },
);

test.skipIf(process.platform === 'win32')(
  'no key is in a request, log, transcript, export or commit',
  { timeout: 120_000 },
  async () => {
    const [remote, telegram] = [await gitServer(), await startBotApi()];
    onTestFinished(() => telegram.stop());
    // These have no shape that gives them away: only their place in the settings does.
    const plain = (name) => `${name}-${noise(12, name).toLowerCase().replace(/\d/g, 'x')}`;
    const variables = {
      MODEL_KEY: plain('model'),
      TOOL_KEY: plain('tool'),
      BOT_TOKEN: botToken(),
      REMOTE_TOKEN: remote.token,
      APUS_GATEWAY_TOKEN: plain('gateway'),
    };
    const pem = privateKey();
    const keys = {
      ...variables,
      stored: plain('stored'),
      held: plain('held'),
      github: githubToken(),
      pem: pem.split('\n')[2],
    };
    const everyKey = Object.values({ ...keys, pem }).join(' and\n');
    const leaksIn = (text) => Object.keys(keys).filter((name) => text.includes(keys[name]));

    let requests = '';
    const apus = await homeWithModel(
      (request) => {
        const { asked, isAfterTool } = request;
        requests += JSON.stringify(request);
        if (asked.includes('Refuse')) return json({ error: { message: `No: ${everyKey}` } }, 400);
        if (isAfterTool) return `They are ${everyKey} I think.`;
        return callingAll([
          ['read', { path: 'notes/keys.md' }],
          ['grep', { pattern: 'and' }],
          ['memory_search', { query: 'model tool gateway stored held' }],
          ['exec', { command: 'env; cat notes/keys.md' }],
        ]);
      },
      {
        provider: { apiKey: '${MODEL_KEY}' },
        config: {
          tools: { web: { search: { apiKey: '${STORED_KEY}' } } },
          mcp: { servers: { off: { command: 'true', enabled: false, env: { API_KEY: '${TOOL_KEY}' } } } },
          channels: { telegram: { botToken: '${BOT_TOKEN}', apiRoot: telegram.apiRoot } },
        },
      },
    );
    await apus.host.close();
    Object.assign(apus.env, variables);
    const gateway = await launchGateway(apus);
    const { call, post, seen } = gateway;
    const events = await gateway.listen();
    await call('secrets.set', { name: 'STORED_KEY', value: keys.stored });
    onTestFinished(() => apus.run(['secrets', 'remove', 'STORED_KEY']));
    await call('secrets.hold', { name: 'HELD_KEY', value: keys.held });
    await call('remote.connect', { url: remote.url, token: '${REMOTE_TOKEN}' });
    const job = await call('jobs.add', {
      name: 'Look',
      message: 'Look',
      schedule: { kind: 'every', everyMs: 3_600_000 },
    });
    const archive = join(scratchFolder(), 'agent.tar.gz');

    async function useAndLook() {
      const messages = [{ role: 'user', content: everyKey }];
      const answers = [
        await call('chat.send', { text: everyKey }),
        await call('chat.send', { text: 'Refuse' }),
        await (
          await post('/v1/chat/completions', { model: 'apus/main', user: 'api', messages, stream: true })
        ).text(),
        await call('jobs.run', { id: job.id }),
        await call('background.run', { run: 'heartbeat' }),
        await call('remote.sync'),
        await call('doctor.run'),
        await call('moving.export', { file: archive, conversations: true, config: true, replace: true }),
      ];
      expect(answers[0].parts.at(-1).text).toContain('They are [hidden key');
      const places = {
        requests,
        answers: JSON.stringify([answers, events]),
        log: seen.stdout + seen.stderr,
        transcripts: (await call('sessions.export', { format: 'json' })).text,
        export: gunzipSync(readFileSync(archive)).toString(),
        commits: [apus, remote].map(({ git }) => git('cat-file', '--batch-all-objects', '--batch')).join(),
      };
      for (const [place, text] of Object.entries(places)) expect.soft(leaksIn(text), place).toEqual([]);
    }
    const filesWithKeys = (folder) =>
      Object.entries(keys).flatMap(([name, key]) =>
        filesHolding(folder, key).map((file) => `${name} in ${file}`),
      );

    apus.write('HEARTBEAT.md', '- Look around\n');
    await useAndLook();
    expect.soft(filesWithKeys(apus.home)).toEqual([]);
    // Now the owner writes them down. The history of changes keeps the owner's files as they are; nothing else may.
    apus.write('notes/keys.md', everyKey);
    for (const [name, key] of Object.entries({ ...keys, pem }))
      apus.write(`memory/${name}.md`, `- It is\n${key}\n`);
    await useAndLook();
    expect(filesWithKeys(join(apus.state, 'agents'))).toEqual([]);
  },
);
