// The built CLI and gateway, each in a process group of its own, with the probe in it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { endTree } from '../../src-main/platform/process-tree.ts';
import { CLI } from '../support/home.ts';

const PROBE = join(import.meta.dirname, 'probe.cjs');

export const eventually = (look, timeout = 60_000) => expect.poll(look, { timeout, interval: 20 });

/** `through` is a command that runs it, such as one that enters a mount namespace. */
export function launch(
  { env, home, state },
  args,
  { order = {}, through = [], flags = [], script = CLI } = {},
) {
  const [program, ...rest] = [...through, process.execPath, ...flags, '--require', PROBE, script, ...args];
  const child = spawn(program, rest, {
    cwd: home,
    env: { ...env, FAULTS_ORDER: JSON.stringify(order) },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const seen = { stdout: '', stderr: '' };
  const groups = new Set([child.pid]);
  const tripped = Promise.withResolvers();
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (seen[name] += chunk));
  createInterface({ input: child.stdio[3] }).on('line', (line) => {
    const news = JSON.parse(line);
    Object.assign(seen, news);
    if (news.started) groups.add(news.started);
    groups.delete(news.ended);
    if (news.tripped) tripped.resolve(news.tripped);
  });
  let isAlive = true;
  child.on('exit', () => (isAlive = false));
  const ended = once(child, 'close').then(([code, signal]) => ({ ...seen, code, signal }));
  /** Without `withGit`, any git that it has started runs on, as it does after a real `kill -9`. */
  function kill(withGit = true) {
    if (isAlive && withGit) groups.forEach((pid) => endTree({ pid, exitCode: null }, 'SIGKILL'));
    else child.kill('SIGKILL');
    return ended;
  }
  onTestFinished(() => kill());
  return { state, seen, ended, kill, tripped: tripped.promise, isAlive: () => isAlive };
}

export async function launchGateway(apus, options) {
  const running = launch(apus, ['gateway', 'run'], options);
  const { seen } = running;
  await eventually(() => !running.isAlive() || seen.stdout.includes('listening at')).toBe(true);
  expect(running.isAlive(), `The gateway did not start: ${seen.stderr}`).toBe(true);
  const url = /http:\/\/[\d.:]+\d/.exec(seen.stdout)[0];
  const authorization = `Bearer ${readToken(apus)}`;
  const post = (path, body, headers) =>
    fetch(url + path, { method: 'POST', body: JSON.stringify(body), headers: { authorization, ...headers } });
  let unanswered = 0;
  return {
    ...running,
    url,
    post,
    unanswered: () => unanswered,
    /** A refusal has Apus's `code`; a lost connection has none. */
    async call(name, input = {}) {
      unanswered++;
      const answer = await post(`/api/${name}`, input).then((response) => response.json());
      unanswered--;
      if (answer.error?.code) throw Object.assign(new Error(answer.error.message), answer.error);
      return answer;
    },
    order: (order) =>
      fetch(`${url}/health`, { headers: { 'x-faults-order': JSON.stringify(order) } }).then(({ ok }) => ok),
    /** Gives the list that its events are added to. */
    async listen() {
      const events = [];
      const { body } = await fetch(`${url}/api/events`, { headers: { authorization } });
      void (async () => {
        let rest = '';
        for await (const text of body.pipeThrough(new TextDecoderStream())) {
          const lines = (rest + text).split('\n');
          rest = lines.pop();
          events.push(...lines.map((line) => JSON.parse(line)));
        }
      })().catch(() => undefined);
      return events;
    },
  };
}

const readToken = ({ env, state }) =>
  env.APUS_GATEWAY_TOKEN ?? readFileSync(join(state, 'state', 'gateway.token'), 'utf8');
