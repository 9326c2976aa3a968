// The way in for every npm script: it gets a new enough Node and the dependencies, then runs
// scripts/<task>.ts. It and what it imports are JavaScript, because an old Node cannot run TypeScript.
import { statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findNode } from './lib/node.js';
import { failPlainly, handOver, runStep } from './lib/shell.js';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const [task, ...args] = process.argv.slice(2);

/** @param {string} path */
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

failPlainly();
process.chdir(root);
const node = await findNode();
process.env.PATH = dirname(node) + delimiter + process.env.PATH;
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // The native modules ship their binaries, so no install script, and no compiler, is needed.
  const install = ['ci', '--global=false', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const npm = process.env.npm_execpath;
  runStep('Installing dependencies', npm ? node : 'npm', npm ? [npm, ...install] : install);
}
// npm passes a signal only to the shell that it started, which dies without passing it on.
const parent = process.ppid;
const watch = setInterval(() => {
  if (process.ppid === parent || !process.env.npm_execpath) return;
  clearInterval(watch);
  process.kill(process.pid, 'SIGTERM');
}, 500);
await handOver(node, [join('scripts', `${task}.ts`), ...args]);
