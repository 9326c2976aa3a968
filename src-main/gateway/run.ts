// The gateway's life: take the lock, listen, and on stopping let nothing go unsaved.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { alertOnBlocks } from '../api/block-alerts.ts';
import {
  ensureToken,
  findGateway,
  gatewayLock,
  publishAddress,
  withdrawAddress,
} from '../api/gateway-address.ts';
import { createHost, type Host } from '../api/host.ts';
import { resumeTurns } from '../api/resume-turns.ts';
import { LOOPBACK, portTakenMessage } from '../config/port.ts';
import { ApusError } from '../contract/error.ts';
import type { GatewayStatus } from '../contract/gateway.ts';
import { errorCode } from '../platform/files.ts';
import { tryLock } from '../platform/lock.ts';
import { logFailure } from '../platform/log.ts';
import { createApp } from './app.ts';
import { keepHeapSmall } from './heap.ts';

// Long enough for a gateway whose app was just killed to finish stopping.
const LOCK_PATIENCE_MS = 1500;
const LAST_ANSWERS_MS = 50;
// The keeper begins by looking at every file, which the first message should not have to wait for.
const HEAD_START_MS = 500;

async function listen(host: Host): Promise<Server> {
  const { port } = host.config().gateway;
  const listener = getRequestListener(createApp(host, ensureToken(host.paths)).fetch);
  const server = createServer((request, response) => void listener(request, response));
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
    return server;
  } catch (error) {
    if (errorCode(error) !== 'EADDRINUSE' && errorCode(error) !== 'EACCES') throw error;
    throw new ApusError('gateway_failed', portTakenMessage(port));
  }
}

/** With no app to do it, the gateway sets the workspaces up. One that fails must not stop the others. */
async function setUpWorkspaces(host: Host): Promise<void> {
  const { ensureSetUp, present } = await import('../api/set-up.ts');
  for (const workspace of host.workspaces()) {
    await ensureSetUp(workspace)
      .then(present)
      .catch((error: unknown) => logFailure(`agent ${workspace.agent.id}`, error));
  }
}

/** `keeps`: it also watches the workspaces and backs them up, unless another process already does. */
export async function runGateway({ keeps }: { keeps: boolean }) {
  const stopping = Promise.withResolvers<undefined>();
  const stop = () => stopping.resolve(undefined);
  let status: GatewayStatus = { state: 'starting' };
  const host = createHost(() => ({
    status: () => Promise.resolve(status),
    start: () => Promise.resolve(status),
    stop: () => (stop(), Promise.resolve<GatewayStatus>({ state: 'stopped' })),
    remote: () => Promise.resolve(undefined),
  }));
  const { paths } = host;
  keepHeapSmall(paths);

  const release = tryLock(gatewayLock(paths), LOCK_PATIENCE_MS);
  if (!release) {
    const other = findGateway(paths);
    throw new ApusError('conflict', `A gateway is already running${other ? ` at ${other.url}` : ''}.`);
  }
  withdrawAddress(paths);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  if (keeps) await setUpWorkspaces(host);
  const server = await listen(host);
  resumeTurns(host);
  const address = { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`, pid: process.pid };
  status = { state: 'running', ...address };
  publishAddress(paths, address);
  const keeper = keeps
    ? Promise.race([sleep(HEAD_START_MS, undefined, { ref: false }), stopping.promise])
        .then(() => import('../api/keeper.ts'))
        .then(({ startKeeper }) => startKeeper(host))
    : undefined;
  const services = import('../api/services/all.ts').then(({ startServices }) => startServices(host));

  if (keeps) alertOnBlocks(host, (message) => console.error(message));

  const stopped = stopping.promise.then(async () => {
    withdrawAddress(paths);
    server.close();
    // Together, since a service may be waiting for a turn of its own.
    await Promise.all([services.then((stopAll) => stopAll()), host.turns.stopAll()]);
    await Promise.all([keeper?.then((close) => close()), sleep(LAST_ANSWERS_MS)]);
    server.closeAllConnections();
    await host.close();
    release();
  });
  return { url: address.url, paths, stop, stopped };
}
