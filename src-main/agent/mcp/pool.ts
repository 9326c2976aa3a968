// The MCP servers that one host has running. Each starts on first use, and ends when it is no longer wanted.
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../config/schema.ts';
import { ApusError } from '../../contract/error.ts';
import type { McpServer } from '../../contract/mcp.ts';
import type { StatePaths } from '../../platform/paths.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Connection } from './connection.ts';

const REVIEW_MS = 1000;
const IDLE_MS = 30 * 60_000;

export const enabledServers = ({ mcp }: Config) =>
  Object.keys(mcp.servers).filter((name) => mcp.servers[name]?.enabled !== false);

interface Running {
  name: string;
  settings: McpServer;
  connection: Connection;
  users: number;
  usedAt: number;
}

const pools = new WeakMap<StatePaths, ServerPool>();

/** The pool of the host that these paths belong to. */
export function poolOf(paths: StatePaths): ServerPool {
  const pool = pools.get(paths);
  if (!pool) throw new ApusError('internal', 'MCP servers can be used only within a host.');
  return pool;
}

function createPool(config: () => Config, secrets: Secrets) {
  const running = new Set<Running>();
  let timer: NodeJS.Timeout | undefined;

  async function end(server: Running): Promise<void> {
    running.delete(server);
    if (running.size === 0) timer = void clearInterval(timer);
    await server.connection.close();
  }

  function review(): void {
    const { servers } = config().mcp;
    for (const server of running) {
      const isIdle = server.users === 0 && performance.now() - server.usedAt > IDLE_MS;
      const isChanged = !isDeepStrictEqual(servers[server.name], server.settings);
      if (isIdle || isChanged || server.connection.hasEnded()) void end(server);
    }
  }

  function reviewQuietly(): void {
    try {
      review();
    } catch {
      // The config cannot be read just now. The next call reports that.
    }
  }

  function settingsOf(name: string): McpServer {
    const now = config();
    const names = enabledServers(now);
    const settings = names.includes(name) && now.mcp.servers[name];
    if (settings) return settings;
    throw new ApusError(
      'not_found',
      `No server called ${name} is switched on. ${names.length > 0 ? `There is: ${names.join(', ')}.` : 'There are none.'}`,
    );
  }

  return {
    settingsOf,
    async use<Result>(name: string, signal: AbortSignal, work: (connection: Connection) => Promise<Result>) {
      const { connect, withSecrets } = await import('./connection.ts');
      const settings = settingsOf(name);
      const filled = await withSecrets(settings, secrets);
      signal.throwIfAborted();
      review();
      let server = [...running].find((each) => each.name === name);
      // A key may have been replaced under the same name.
      if (server && !isDeepStrictEqual(server.connection.filled, filled)) server = void end(server);
      server ??= { name, settings, connection: connect(name, filled), users: 0, usedAt: 0 };
      running.add(server);
      timer ??= setInterval(reviewQuietly, REVIEW_MS).unref();
      server.users++;
      try {
        return await work(server.connection);
      } finally {
        server.usedAt = performance.now();
        // A server may ignore a cancellation, so it is ended, unless another conversation is waiting on it.
        if (--server.users === 0 && server.connection.isInDoubt()) await end(server);
      }
    },
    close: async () => void (await Promise.all([...running].map(end))),
  };
}
export type ServerPool = ReturnType<typeof createPool>;

export function openServerPool(paths: StatePaths, config: () => Config, secrets: Secrets): ServerPool {
  const pool = createPool(config, secrets);
  pools.set(paths, pool);
  return pool;
}
