// Runs Apus and the real OpenClaw side by side, on Linux. `--alone` leaves OpenClaw out.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildStaleParts } from './lib/bundles.ts';
import { failPlainly, handOver, runStep, toolsFolder } from './lib/shell.js';
import { ensurePrograms } from './lib/system-packages.ts';

const PEER = 'openclaw@2026.9.6';

failPlainly();
ensurePrograms('the benchmark', { unshare: 'util-linux', ip: 'iproute2', ps: 'procps' });
const peer = process.argv.includes('--alone') ? [] : [join(toolsFolder, PEER)];
for (const folder of peer.filter((each) => !existsSync(join(each, 'package-lock.json'))))
  runStep(`Installing ${PEER}`, 'npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', PEER]);
await buildStaleParts(['cli', 'gateway']);

// With only loopback, neither product can reach anything but the mock model.
const isolated = [
  '--net',
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  'sh',
  '-c',
  'PATH=$PATH:/sbin ip link set lo up && exec "$@"',
  'sh',
];
await handOver('unshare', [...isolated, process.execPath, 'test/bench/gateway.ts', ...peer]);
