import type { AgentStatus } from '../../contract/agents.ts';
import { systemTimeZone } from '../../platform/clock.ts';
import { changeIdentity, readIdentity } from '../../workspace/identity.ts';
import { checkRitualOpen, closeRitual, planRitual } from '../../workspace/ritual.ts';
import { stageOf } from '../../workspace/stage.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { finishRitual } from '../finish-ritual.ts';
import type { Handlers } from '../handler.ts';
import { present, setUp } from '../set-up.ts';

const manage = () => import('../manage-agents.ts');

function statusOf(workspace: Workspace): AgentStatus {
  const { id, model, settings, workspace: folder } = workspace.agent;
  const stage = stageOf(workspace);
  const identity = stage.stage === 'missing' ? {} : readIdentity(workspace);
  return {
    id,
    workspace: folder,
    ...stage,
    identity,
    model,
    timezone: settings.userTimezone ?? systemTimeZone(),
  };
}

export const handlers: Handlers<'agents'> = {
  'agents.list': (_, host) => ({ agents: host.agents() }),
  'agents.status': ({ agentId }, host) => ({
    ...statusOf(host.workspace(agentId)),
    configProblem: host.configProblem(),
  }),
  'agents.setup': ({ agentId, anew }, host) => setUp(host.workspace(agentId), anew),
  'agents.add': async ({ id, ...given }, host) => ({
    id,
    ...(await (await manage()).addAgent(host, id, given)),
  }),
  'agents.remove': async ({ id }, host) => (await manage()).removeAgent(host, id),
  'agents.chooseWorkspace': async ({ agentId, workspace }, host) =>
    (await manage()).chooseWorkspace(host, agentId, workspace),
  'agents.setIdentity': ({ agentId, ...values }, host) =>
    changeIdentity(present(host.workspace(agentId)), values),
  'ritual.preview': ({ agentId, ...answers }, host) => ({
    files: planRitual(present(host.workspace(agentId)), answers),
  }),
  async 'ritual.complete'({ agentId, ...answers }, host) {
    const workspace = host.workspace(agentId);
    checkRitualOpen(workspace);
    await finishRitual(host, workspace, planRitual(workspace, answers), answers.timezone, { author: 'you' });
    return statusOf(host.workspace(agentId));
  },
  'ritual.skip'({ agentId }, host) {
    const workspace = host.workspace(agentId);
    checkRitualOpen(workspace);
    closeRitual(workspace);
    return statusOf(workspace);
  },
};
