// The app under test, seen from outside: its window, its files and its processes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { _electron, expect } from '@playwright/test';
import { scratchHome } from '../../support/scratch-home.ts';
import { AppWindow } from '../pages/app-window.ts';
import { familyOf, isAlive } from './processes.ts';

const repository = join(import.meta.dirname, '..', '..', '..');
/** The installed app, in place of the checkout. */
const executablePath = process.env.APUS_TEST_INSTALLED;
const args = [...(executablePath ? [] : ['.']), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

function programsWithoutNode(folder) {
  mkdirSync(folder);
  for (const name of readdirSync('/usr/bin'))
    if (!name.startsWith('node')) symlinkSync(join('/usr/bin', name), join(folder, name));
  return folder;
}

export class Apus {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), 'apus-e2e-')));
  pageErrors = [];

  constructor(connection) {
    Object.assign(this, { connection, ...scratchHome(this.scratch) });
    this.state = join(this.home, '.apus');
    // Only the Linux test desktop has a keychain of its own. Elsewhere, another state folder keeps the keys apart.
    if (process.platform !== 'linux') this.state = this.env.APUS_STATE_DIR = join(this.home, 'state');
    if (executablePath) this.env.PATH = programsWithoutNode(join(this.scratch, 'bin'));
    // The look for local servers goes to the mock, which refuses it, and never to a real one.
    this.env.OLLAMA_HOST = this.env.LMSTUDIO_HOST = connection.baseUrl;
    this.config = join(this.state, 'apus.json');
    this.workspace = join(this.state, 'workspace');
    mkdirSync(this.state, { recursive: true, mode: 0o700 });
    writeFileSync(this.config, '{gateway:{port:0}}', { mode: 0o600 });
  }

  async launch() {
    this.electron = await _electron.launch({
      executablePath,
      chromiumSandbox: Boolean(executablePath),
      args,
      cwd: repository,
      env: this.env,
    });
    // An app that is busy starting can lose the answer, so it is asked only where a shell stands between.
    const isInShell = process.platform === 'win32';
    this.pid = isInShell ? await this.inMain(() => process.pid) : this.electron.process().pid;
    return this.#adopt(await this.electron.firstWindow());
  }

  /** Launches with an agent that is set up by procedures, not through the first run's screens. */
  async launchReady({ withModel = true } = {}) {
    const window = await this.launch();
    const { baseUrl, apiKey } = this.connection;
    const provider = { api: 'openai-completions', baseUrl, apiKey: '${APUS_KEY_LOCAL}' };
    const connecting = [
      ['secrets.set', { name: 'APUS_KEY_LOCAL', value: apiKey }],
      ['config.set', { key: 'models.providers.local', value: provider }],
      ['config.set', { key: 'agents.defaults.model', value: 'local/mock-model' }],
    ];
    await window.main.waitFor();
    await window.page.evaluate(
      async (calls) => {
        for (const [name, input] of calls) {
          const outcome = await globalThis.apus.call(name, input);
          if (!outcome.ok) throw new Error(outcome.failure.message);
        }
        globalThis.dispatchEvent(new Event('focus'));
      },
      [...(withModel ? connecting : []), ['agents.setup', {}], ['ritual.skip', {}]],
    );
    await window.gatewayState.getByText('ready').waitFor();
    return window;
  }

  /** Playwright can lose the answer of a main process that is busy, so `look` must bear being run twice. */
  inMain(look, given) {
    return this.electron
      .evaluate(look, given)
      .catch((error) =>
        /garbage collected/.test(error.message) ? this.inMain(look, given) : Promise.reject(error),
      );
  }

  async closeWindow() {
    const closed = this.page.waitForEvent('close');
    await this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
    await closed;
  }

  async windowOpenedBy(action) {
    const [page] = await Promise.all([this.electron.waitForEvent('window'), action()]);
    return this.#adopt(page);
  }

  /** A window with no preload and a profile of its own is a plain browser. */
  async openDashboard() {
    const options = { width: 1100, height: 700, webPreferences: { partition: 'browser' } };
    const [page] = await Promise.all([
      this.electron.waitForEvent('window'),
      this.electron.evaluate(
        ({ BrowserWindow }, { options, url }) => new BrowserWindow(options).loadURL(url),
        { options, url: this.cli('dashboard').url },
      ),
    ]);
    // Not its console, where a browser prints each ordinary "not found", such as for a new conversation.
    page.on('pageerror', (error) => this.pageErrors.push(error.message));
    return new AppWindow(page);
  }

  async crash() {
    const family = familyOf(this.pid);
    process.kill(this.pid, 'SIGKILL');
    await expect.poll(() => family.filter(isAlive)).toEqual([]);
  }

  /** Starts the app again while it runs, and gives that second process's exit code. */
  async launchSecond() {
    const binary = await this.inMain(() => process.execPath);
    const [code] = await once(
      spawn(binary, args, { cwd: repository, env: this.env, stdio: 'ignore' }),
      'exit',
    );
    return code;
  }

  gateway() {
    try {
      return JSON.parse(readFileSync(join(this.state, 'state', 'gateway.json'), 'utf8'));
    } catch {
      return undefined;
    }
  }

  /** Calls a procedure as a script would, over the gateway's HTTP. */
  async call(procedure, input) {
    const token = readFileSync(join(this.state, 'state', 'gateway.token'), 'utf8').trim();
    const response = await fetch(new URL(`/api/${procedure}`, this.gateway().url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
    if (!response.ok) throw new Error(await response.text());
  }

  /** Runs the `apus` command, and gives its JSON. */
  cli(...words) {
    const [program, ...first] = executablePath
      ? ['apus']
      : [process.execPath, join(repository, 'dist/cli/apus.js')];
    return JSON.parse(
      execFileSync(program, [...first, ...words, '--json'], { env: this.env, encoding: 'utf8' }),
    );
  }

  path(name) {
    return join(this.workspace, name);
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  git(...words) {
    // Without optional locks, a look at the status cannot get in the way of the app's own commit.
    return execFileSync('git', ['--no-optional-locks', ...words], {
      cwd: this.workspace,
      env: this.env,
      encoding: 'utf8',
    });
  }

  async dispose() {
    if (this.pid && isAlive(this.pid)) await this.electron.close();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  #adopt(page) {
    this.page = page;
    page.on('pageerror', (error) => this.pageErrors.push(error.message));
    // Svelte's run-time warnings and refusals by the content policy reach only the console.
    page.on('console', (message) => {
      if (['warning', 'error'].includes(message.type())) this.pageErrors.push(message.text());
    });
    return new AppWindow(page);
  }
}
