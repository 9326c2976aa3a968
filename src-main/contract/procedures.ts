// The one contract behind IPC, HTTP and the CLI.
import type * as z from 'zod';

/** Each area has one file of handlers under `api/handlers/`. Building its schemas takes time, so it loads on first use. */
export const areas = {
  agents: async () => (await import('./agents.ts')).agentProcedures,
  approvals: async () => (await import('./approvals.ts')).approvalProcedures,
  background: async () => (await import('./background.ts')).backgroundProcedures,
  backup: async () => (await import('./backup.ts')).backupProcedures,
  channels: async () => (await import('./channels.ts')).channelProcedures,
  chat: async () => (await import('./chat.ts')).chatProcedures,
  context: async () => (await import('./context.ts')).contextProcedures,
  doctor: async () => (await import('./doctor.ts')).doctorProcedures,
  facts: async () => (await import('./facts.ts')).factProcedures,
  files: async () => (await import('./files.ts')).fileProcedures,
  gateway: async () => (await import('./gateway.ts')).gatewayProcedures,
  history: async () => (await import('./history.ts')).historyProcedures,
  jobs: async () => (await import('./jobs.ts')).jobProcedures,
  leaks: async () => (await import('./leaks.ts')).leakProcedures,
  mcp: async () => (await import('./mcp.ts')).mcpProcedures,
  meaning: async () => (await import('./meaning.ts')).meaningProcedures,
  memory: async () => (await import('./memory.ts')).memoryProcedures,
  migrate: async () => (await import('./migrate.ts')).migrateProcedures,
  models: async () => (await import('./models.ts')).modelProcedures,
  moving: async () => (await import('./moving.ts')).movingProcedures,
  remote: async () => (await import('./remote.ts')).remoteProcedures,
  sessions: async () => (await import('./sessions.ts')).sessionProcedures,
  settings: async () => (await import('./settings.ts')).settingProcedures,
  skills: async () => (await import('./skills.ts')).skillProcedures,
  spend: async () => (await import('./spend.ts')).spendProcedures,
  waiting: async () => (await import('./waiting.ts')).waitingProcedures,
};
export type Area = keyof typeof areas;
export type ProceduresOf<Of extends Area> = Awaited<ReturnType<(typeof areas)[Of]>>;

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Procedures = Merged<ProceduresOf<Area>>;

export type ProcedureName = keyof Procedures;
export type Input<Name extends ProcedureName> = z.input<Procedures[Name]['input']>;
export type CheckedInput<Name extends ProcedureName> = z.output<Procedures[Name]['input']>;
export type Output<Name extends ProcedureName> = z.output<Procedures[Name]['output']>;

/** Calls a procedure, wherever it runs. It rejects with an `ApusError`. */
export type Call = <Name extends ProcedureName>(name: Name, input: Input<Name>) => Promise<Output<Name>>;
