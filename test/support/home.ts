// A scratch home folder with Apus in it, for one test. Everything in it is real but the model.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { callerOf } from '../../src-main/api/dispatch.ts';
import { createHost } from '../../src-main/api/host.ts';
import { controlGateway } from '../../src-main/cli/gateway-control.ts';
import { startMockModel } from './mock-model.ts';
import { scratchHome } from './scratch-home.ts';

export const CLI = resolve('dist/cli/apus.js');

export function writeFile(path, content) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
}

export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'apus-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Owner', '-c', 'user.email=owner@localhost', '-c', 'core.quotePath=false', ...args],
      {
        cwd,
        encoding: 'utf8',
        stdio: 'pipe',
      },
    ).trimEnd();

/** Nothing is set up yet. `settings` are the agent's defaults; `config` is the rest of the config. */
export function emptyHome({ settings = {}, config = {} } = {}) {
  const { home, env } = scratchHome(scratchFolder());
  // Not the usual state folder, so that its keys have a place of their own in any keychain.
  const state = (env.APUS_STATE_DIR = join(home, 'state folder'));
  const folder = join(state, 'workspace');
  const configFile = join(state, 'apus.json');
  const configure = (more) =>
    writeFile(
      configFile,
      JSON.stringify(
        { gateway: { port: 0 }, ...more, agents: { defaults: settings, ...more.agents } },
        null,
        2,
      ),
    );
  configure(config);

  /** A host in this process, as after a restart. It makes this home the current one. */
  function openHost() {
    for (const name of Object.keys(process.env)) if (name.startsWith('APUS_')) vi.stubEnv(name, undefined);
    for (const name of ['HOME', 'USERPROFILE', 'APUS_STATE_DIR']) vi.stubEnv(name, env[name]);
    const host = createHost(controlGateway);
    onTestFinished(() => host.close());
    return { host, call: callerOf(host) };
  }

  const run = (args, options = {}) =>
    new Promise((done) => {
      const child = execFile(
        process.execPath,
        [CLI, ...args],
        { cwd: home, env: { ...env, ...options.env }, maxBuffer: 2 ** 28 },
        (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin.end(options.input);
    });

  async function startGateway(extraEnv = {}) {
    const child = spawn(process.execPath, [CLI, 'gateway', 'run'], { env: { ...env, ...extraEnv } });
    const exited = once(child, 'exit');
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    const running = {};
    function stop(signal = 'SIGTERM') {
      // On Windows every signal kills outright.
      const isAsked = process.platform === 'win32' && signal === 'SIGTERM' && running.post;
      if (isAsked) running.post('/api/gateway.stop', {}).catch(() => child.kill());
      else child.kill(signal);
      return exited;
    }
    onTestFinished(() => stop());
    await expect.poll(() => output, { timeout: 20_000 }).toContain('listening at');
    const url = /http:\/\/[\d.:]+\d/.exec(output)[0];
    const token =
      extraEnv.APUS_GATEWAY_TOKEN ?? fs.readFileSync(join(state, 'state', 'gateway.token'), 'utf8');
    const post = (path, body, headers = {}) =>
      fetch(url + path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { authorization: `Bearer ${token}`, ...headers },
      });
    return Object.assign(running, { url, token, post, stop, output: () => output });
  }

  const path = (name) => join(folder, name);
  return {
    ...openHost(),
    home,
    state,
    env,
    folder,
    configFile,
    configure,
    openHost,
    startGateway,
    run,
    async json(...args) {
      const { code, stdout, stderr } = await run([...args, '--json']);
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    path,
    read: (name) => fs.readFileSync(path(name), 'utf8'),
    write: (name, content) => writeFile(path(name), content),
    append: (name, content) => fs.appendFileSync(path(name), content),
    remove: (name) => fs.rmSync(path(name), { recursive: true }),
    has: (name) => fs.existsSync(path(name)),
    git: gitIn(folder),
  };
}

/** A seeded workspace, past its ritual unless `ritual` is set. */
export async function readyHome({ ritual = false, ...options } = {}) {
  const apus = emptyHome(options);
  await apus.call('agents.setup', {});
  if (!ritual) await apus.call('ritual.skip', {});
  return apus;
}

export async function mockModel(options) {
  const model = await startMockModel(options);
  onTestFinished(() => model.stop());
  return model;
}

/** A ready home whose agent talks to a mock model. */
export async function talkingHome({ settings, config, provider, mock, ...options } = {}) {
  const model = await mockModel(mock);
  const models = { providers: { mock: { api: 'openai-completions', baseUrl: model.baseUrl, ...provider } } };
  const apus = await readyHome({
    settings: { model: 'mock/test', ...settings },
    config: { models, ...config },
    ...options,
  });
  const say = (text, more) => apus.call('chat.send', { text, ...more });
  /** Has the model make these tool calls in one turn, and gives what came of each. */
  async function act(...steps) {
    model.willReply(...steps, 'Done.');
    return (await say('Go on.')).parts.filter(({ type }) => type === 'tool');
  }
  return { ...apus, model, models, say, act };
}

export function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  onTestFinished(() => vi.useRealTimers());
}
