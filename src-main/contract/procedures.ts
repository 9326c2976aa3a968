// The one contract behind IPC, HTTP and the CLI.
import type * as z from 'zod';
import { agentProcedures } from './agents.ts';
import { approvalProcedures } from './approvals.ts';
import { backgroundProcedures } from './background.ts';
import { backupProcedures } from './backup.ts';
import { channelProcedures } from './channels.ts';
import { chatProcedures } from './chat.ts';
import { contextProcedures } from './context.ts';
import { doctorProcedures } from './doctor.ts';
import { factProcedures } from './facts.ts';
import { fileProcedures } from './files.ts';
import { gatewayProcedures } from './gateway.ts';
import { historyProcedures } from './history.ts';
import { jobProcedures } from './jobs.ts';
import { leakProcedures } from './leaks.ts';
import { mcpProcedures } from './mcp.ts';
import { meaningProcedures } from './meaning.ts';
import { memoryProcedures } from './memory.ts';
import { migrateProcedures } from './migrate.ts';
import { modelProcedures } from './models.ts';
import { movingProcedures } from './moving.ts';
import { remoteProcedures } from './remote.ts';
import { settingProcedures } from './settings.ts';
import { skillProcedures } from './skills.ts';
import { spendProcedures } from './spend.ts';
import { waitingProcedures } from './waiting.ts';

/** Each area has one file of handlers under `api/handlers/`. */
export const areas = {
  agents: agentProcedures,
  approvals: approvalProcedures,
  background: backgroundProcedures,
  backup: backupProcedures,
  channels: channelProcedures,
  chat: chatProcedures,
  context: contextProcedures,
  doctor: doctorProcedures,
  facts: factProcedures,
  files: fileProcedures,
  gateway: gatewayProcedures,
  history: historyProcedures,
  jobs: jobProcedures,
  leaks: leakProcedures,
  mcp: mcpProcedures,
  meaning: meaningProcedures,
  memory: memoryProcedures,
  migrate: migrateProcedures,
  models: modelProcedures,
  moving: movingProcedures,
  remote: remoteProcedures,
  settings: settingProcedures,
  skills: skillProcedures,
  spend: spendProcedures,
  waiting: waitingProcedures,
};
export type Area = keyof typeof areas;

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Procedures = Merged<(typeof areas)[Area]>;

export type ProcedureName = keyof Procedures;
export type Input<Name extends ProcedureName> = z.input<Procedures[Name]['input']>;
export type CheckedInput<Name extends ProcedureName> = z.output<Procedures[Name]['input']>;
export type Output<Name extends ProcedureName> = z.output<Procedures[Name]['output']>;

/** Calls a procedure, wherever it runs. It rejects with an `ApusError`. */
export type Call = <Name extends ProcedureName>(name: Name, input: Input<Name>) => Promise<Output<Name>>;
