// What one process holds open in order to serve the contract. Everything in it is opened on first use.
import { openAgentDatabase } from '../agent/agent-database.ts';
import { createApprovalDesk } from '../agent/approvals.ts';
import { openServerPool } from '../agent/mcp/pool.ts';
import { createTurnQueue } from '../agent/turn-queue.ts';
import { listAgents, pickAgent } from '../config/agents.ts';
import { configReader } from '../config/store.ts';
import type { ApusEvent } from '../contract/events.ts';
import type { GatewayStatus } from '../contract/gateway.ts';
import type { Call } from '../contract/procedures.ts';
import { statePaths, type StatePaths } from '../platform/paths.ts';
import { createSecrets } from '../platform/secrets.ts';
import type { Database } from '../platform/sqlite.ts';
import { openStateDatabase } from '../workspace/state-database.ts';
import { openWorkspace } from '../workspace/workspace.ts';

/** The gateway, as seen from this process. The app, the CLI and the gateway itself each have their own. */
export interface GatewayControl {
  status(): Promise<GatewayStatus>;
  start(): Promise<GatewayStatus>;
  stop(): Promise<GatewayStatus>;
  /** Where to send a `gateway` procedure. Undefined: run it in this process. */
  remote(): Promise<Call | undefined>;
}

export type Listener = (event: ApusEvent) => void;

export function createHost<Control extends GatewayControl>(control: (paths: StatePaths) => Control) {
  const paths = statePaths();
  const { config, configProblem } = configReader(paths.config);
  const listeners = new Set<Listener>();
  const databases = new Map<string, Database>();
  const unfinished = new Set<Promise<unknown>>();
  const turns = createTurnQueue(paths);
  const secrets = createSecrets(paths, async (value) =>
    (await import('../backup/leaks/noted-keys.ts')).noteKey(stateDatabase(), value),
  );
  const mcp = openServerPool(paths, config, secrets);

  function database(file: string, open: (file: string) => Database): Database {
    const opened = databases.get(file) ?? open(file);
    databases.set(file, opened);
    return opened;
  }
  const agents = () => listAgents(config(), paths);
  const stateDatabase = () => database(paths.database, openStateDatabase);

  return {
    paths,
    config,
    configProblem,
    agents,
    stateDatabase,
    turns,
    approvals: createApprovalDesk(),
    secrets,
    mcp,
    gateway: control(paths),
    agent: (id: string | undefined) => pickAgent(agents(), id),
    workspace(id: string | undefined) {
      const all = agents();
      const agent = pickAgent(all, id);
      return openWorkspace(stateDatabase(), paths, config(), agent, all);
    },
    workspaces: () =>
      agents().map((agent, _, all) => openWorkspace(stateDatabase(), paths, config(), agent, all)),
    agentDatabase: (id: string) => database(paths.agentDatabase(id), openAgentDatabase),
    emit: (event: ApusEvent) => listeners.forEach((listener) => listener(event)),
    /** Returns the function that stops listening. */
    onEvent(listener: Listener): () => void {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    /** For work that nobody awaits, and that a short-lived command must not cut off. */
    finishBeforeClose(work: Promise<unknown>): void {
      const forget = () => unfinished.delete(work);
      unfinished.add(work);
      work.then(forget, forget);
    },
    async close(): Promise<void> {
      await turns.stopAll();
      await Promise.allSettled(unfinished);
      await mcp.close();
      for (const opened of databases.values()) opened.close();
      databases.clear();
    },
  };
}
export type Host = ReturnType<typeof createHost<GatewayControl>>;
