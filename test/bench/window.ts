// The app beside a blank window of the same Electron: time until usable, memory with the editor open, what is left
// with only the tray, and the time to open each screen. The two take turns, so that other load falls on both.
// Linux only. Build first, then: node scripts/test-desktop.ts node test/bench/window.ts [rounds]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { electronFlags, ensureElectron } from '../../scripts/lib/electron.ts';
import { screenIds, screenLabels } from '../../src-main/contract/screens.ts';
import { AppWindow } from '../e2e/pages/app-window.ts';
import { Apus } from '../e2e/support/apus.ts';
import { familyOf } from '../e2e/support/processes.ts';
import { startMockModel } from '../support/mock-model.ts';
import { timeToOpen } from './in-window.ts';
import { median, put, scratch } from './support.ts';

const ROUNDS = Number(process.argv[2] ?? 5);
const GOAL = 1.6;
const SETTLE_MS = 5000;
const TICK_MS = 10;
const REPLY =
  'The ferry leaves at ten past eight, so there is time for breakfast before you go to the harbour.';

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** Pss counts a shared page once, so it falls while another Electron runs; Rss and Anonymous do not. */
function memoryOf(pids) {
  const tables = pids.map((pid) => procFile(pid, 'smaps_rollup'));
  const total = (name) =>
    tables.reduce((sum, table) => sum + Number(RegExp(`^${name}: +(\\d+)`, 'm').exec(table)?.[1] ?? 0), 0);
  return Object.fromEntries(['Pss', 'Rss', 'Anonymous'].map((name) => [`${name}, MiB`, total(name) / 1024]));
}

/** Gives the function that stops watching, and tells how much CPU the group had used by a given time. */
function watchCpu(group) {
  const others = new Set();
  const samples = [];
  const timer = setInterval(() => {
    let ticks = 0;
    for (const pid of readdirSync('/proc').filter((name) => Number(name) && !others.has(name))) {
      const fields = procFile(pid, 'stat').split(') ').at(-1).split(' ').map(Number);
      if (fields[2] === group) ticks += fields[11] + fields[12] + fields[13] + fields[14];
      else others.add(pid);
    }
    samples.push({ at: Date.now(), ms: ticks * TICK_MS });
  }, 25);
  return (time) => (clearInterval(timer), samples.find(({ at }) => at >= time).ms);
}

/** Nothing drives the page until it has settled. Its own record then says when `text` reached the screen. */
async function start(app, text) {
  const startedAt = Date.now();
  const flags = ['--remote-debugging-port=0', ...electronFlags()];
  const child = spawn(binary, [app, ...flags], {
    env: apus.env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const end = () => (child.kill(), exited);
  process.once('exit', end);
  void exited.then(() => process.off('exit', end));
  const cpuUntil = watchCpu(child.pid);
  const address = await new Promise((found) =>
    child.stderr.on('data', (data) => /ws:\S+/.test(data) && found(/ws:\S+/.exec(data)[0])),
  );
  await sleep(SETTLE_MS);
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  const shownAt = await page.evaluate(
    (text) =>
      new Promise((shown) =>
        new PerformanceObserver((list) => {
          const paint = list.getEntries().find(({ element }) => element?.textContent.includes(text));
          if (paint) shown(performance.timeOrigin + paint.startTime);
        }).observe({ type: 'largest-contentful-paint', buffered: true }),
      ),
    text,
  );
  await sleep(100);
  const times = { 'usable, ms': shownAt - startedAt, 'CPU until usable, ms': cpuUntil(shownAt) };
  return { pid: child.pid, page, end, times };
}

async function measureBlank() {
  const { pid, end, times } = await start(blankApp, 'Blank');
  const memory = memoryOf(familyOf(pid));
  await end();
  return { ...times, ...memory };
}

async function measureApus() {
  const { pid, page, end, times } = await start('.', REPLY);
  const window = new AppWindow(page);
  const own = () => {
    const gateway = familyOf(apus.gateway().pid);
    return familyOf(pid).filter((each) => !gateway.includes(each));
  };
  await window.gatewayState.getByText('ready').waitFor();
  const opening = { files: await timeToOpen(window, 'files') };
  await sleep(SETTLE_MS);
  const memory = memoryOf(own());
  for (const id of screenIds.toReversed()) opening[id] ??= await timeToOpen(window, id);
  await page.close();
  await sleep(SETTLE_MS / 2);
  const renderers = own().filter((each) => procFile(each, 'cmdline').includes('--type=renderer'));
  const tray = {
    'tray only: renderers': renderers.length,
    'tray only: Pss, MiB': memoryOf(own())['Pss, MiB'],
  };
  await end();
  const screens = screenIds.map((id) => [`opening ${screenLabels[id]}, ms`, opening[id]]);
  return { ...times, ...memory, ...tray, ...Object.fromEntries(screens) };
}

const binary = ensureElectron();
const blankApp = join(scratch(), 'main.cjs');
put(
  blankApp,
  `const { app, BrowserWindow } = require('electron');
   app.whenReady().then(() => new BrowserWindow({ width: 1120, height: 760 }).loadURL('data:text/html,Blank'));`,
);
const model = await startMockModel();
const apus = new Apus({ baseUrl: model.baseUrl, apiKey: 'none' });
try {
  const window = await apus.launchReady();
  model.willReply(REPLY);
  await window.chat.ask('When is the ferry?');
  await apus.electron.close();
  // The first round fills the caches of both, and is not counted.
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push({ blank: await measureBlank(), apus: await measureApus() });
  const table = {};
  for (const name in rounds[0].apus) {
    const [ours, blank] = ['apus', 'blank'].map((who) =>
      median(rounds.slice(1).map((each) => each[who][name])),
    );
    const compared = blank && { blank: Math.round(blank), ratio: Number((ours / blank).toFixed(2)) };
    table[name] = { Apus: Math.round(ours), ...compared };
  }
  console.table(table);
  const missed = ['usable, ms', 'Pss, MiB', 'Rss, MiB'].filter((name) => table[name].ratio > GOAL);
  if (table['tray only: renderers'].Apus > 0) missed.push('a renderer outlives the window');
  console.log(
    missed.length > 0 ? `Missed: ${missed.join('; ')}.` : `All is within ${GOAL} times the blank window.`,
  );
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  await apus.dispose();
  await model.stop();
}
process.exit();
