// Starts the model's process when there is something to read, and ends it when idle, so that its memory returns.
import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { ApusError } from '../../contract/error.ts';
import { packagePath } from '../../platform/paths.ts';
import type { Answer, Reading } from './model-process.ts';

export const IDLE_MS = 120_000;
/** The further lanes serve only a long backlog. */
const SPARE_IDLE_MS = 5000;
const STUCK_MS = 60_000;
const PROGRAM = import.meta.url.endsWith('.ts')
  ? join(import.meta.dirname, 'model-process.ts')
  : packagePath('dist', 'meaning', 'main.js');

const running = new Map<string, ReturnType<typeof start>>();

function start(folder: string, lane: number, onEnd: () => void) {
  // It needs none of the keys that the environment may hold.
  const env = { ELECTRON_RUN_AS_NODE: '1', SystemRoot: process.env.SystemRoot };
  const child = fork(PROGRAM, [folder], {
    env,
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // On Windows it would open a console. The type lacks this option, but it is handed on to spawn.
    ...{ windowsHide: true },
  });
  const waiting: ((answer: Answer) => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  const idleMs = lane > 0 ? SPARE_IDLE_MS : IDLE_MS;
  let hasEnded = false;
  function end(failure = 'it was stopped'): void {
    if (hasEnded) return;
    hasEnded = true;
    onEnd();
    clearTimeout(timer);
    child.kill();
    for (const answer of waiting.splice(0)) answer({ failure });
  }
  /** Only a process with work to do keeps this one alive. */
  function keepWatch(): void {
    const isBusy = waiting.length > 0;
    clearTimeout(timer);
    timer = setTimeout(end, isBusy ? STUCK_MS : idleMs, 'it did not answer');
    for (const handle of [timer, child, child.channel]) handle?.[isBusy ? 'ref' : 'unref']();
  }
  child.on('spawn', () => {
    try {
      if (lane > 0 && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
    } catch {
      // Then it merely competes with the owner's own work.
    }
  });
  child.on('message', (answer: Answer) => {
    if ('failure' in answer) return end(answer.failure);
    waiting.shift()?.(answer);
    if (!hasEnded) keepWatch();
  });
  child.on('error', (error) => end(error.message));
  child.on('exit', () => end('its process ended'));
  const read = (text: string) =>
    new Promise<Answer>((answer) => {
      if (waiting.push(answer) === 1) keepWatch();
      child.send(text);
    });
  return { read, end, pid: child.pid };
}

/** Each lane has a process of its own. Questions go to the first. */
export async function readLocally(folder: string, text: string, lane = 0): Promise<Reading> {
  const key = `${lane} ${folder}`;
  const model = running.get(key) ?? start(folder, lane, () => running.delete(key));
  running.set(key, model);
  const answer = await model.read(text);
  if (!('failure' in answer)) return answer;
  const advice = 'Run "apus memory index" to mend it.';
  throw new ApusError('model_failed', `The search model failed (${answer.failure.slice(0, 160)}). ${advice}`);
}

export const modelProcessIds = () => [...running.values()].map(({ pid }) => pid);

export const unloadModel = () => running.forEach(({ end }) => end());
