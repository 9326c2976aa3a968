import type { AgentStatus } from '../../src-main/contract/agents.ts';

export const steps = { welcome: 'Welcome', model: 'Model', meeting: 'Introductions' };
export type StepId = keyof typeof steps;
export const stepIds = Object.keys(steps) as StepId[];

/** Where to start, for someone who has not been here before. */
export function firstStep({ stage, model }: AgentStatus, isOnlyAgent: boolean): StepId {
  if (stage === 'ritual' && model) return 'meeting';
  return isOnlyAgent ? 'welcome' : model ? 'meeting' : 'model';
}
