import type { Agent } from '../config/agents.ts';
import type { Config } from '../config/schema.ts';
import type { DoctorArea, Finding } from '../contract/doctor.ts';
import type { GatewayStatus } from '../contract/gateway.ts';
import type { StatePaths } from '../platform/paths.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Step } from './plan/step.ts';

export interface Wishes {
  /** Omitted: all of them. */
  agentId?: string;
  model?: boolean;
  deep?: boolean;
}

/** What a check may look at. */
export interface Patient {
  paths: StatePaths;
  wishes: Wishes;
  /** It fails while the config is broken. */
  config(): Config;
  /** That, or else a guess, which the agents and workspaces follow. It fails if there is nothing to go by. */
  likelyConfig(): Config;
  agents(): Agent[];
  /** Their database takes no writes. */
  workspaces(): Workspace[];
  secrets: Secrets;
  gateway: { status(): Promise<GatewayStatus> };
}

export interface Diagnosis extends Finding {
  /** The plan of its fix. */
  steps?: Step[];
}

export interface Report {
  /** What was seen, in a line. The first check of an area gives it. */
  summary?: string;
  skipped?: boolean;
  findings: Diagnosis[];
}

export type Check = (patient: Patient) => Report | Promise<Report>;

export interface Place {
  path?: string;
  line?: number;
  agentId?: string;
}

type Id = `${DoctorArea}.${string}`;

export function finding(
  id: Id,
  severity: Finding['severity'],
  message: string,
  { path, line, agentId }: Place = {},
): Finding {
  return {
    id,
    area: id.split('.')[0] as DoctorArea,
    severity,
    message,
    path: path ?? null,
    line: line ?? null,
    agentId,
  };
}

/** Worth knowing, and no sign of anything wrong. */
export const remark = (id: Id, brief: string, message: string, place?: Place): Finding => ({
  ...finding(id, 'info', message, place),
  remark: brief,
});

export const withFix = (found: Finding, fix: string, steps: Step[]): Diagnosis => ({ ...found, fix, steps });

export const withFixOnRequest = (found: Finding, fix: string, steps: Step[]): Diagnosis => ({
  ...withFix(found, fix, steps),
  fixOnRequest: true,
});
