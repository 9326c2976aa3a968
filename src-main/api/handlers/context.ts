import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { learnConfiguredKeys, maskedPrompt } from '../../agent/known-keys.ts';
import { receiptOfTurn } from '../../agent/receipts.ts';
import { settingKey } from '../../config/agents.ts';
import { notAllowed } from '../../context/flags.ts';
import { buildContext } from '../../context/gather.ts';
import { bundledPersona, listPersonas, personaPath } from '../../context/personas.ts';
import { readSource } from '../../context/read-source.ts';
import { skillCatalogue } from '../../context/skill-catalogue.ts';
import type { FlaggedPassage } from '../../contract/context.ts';
import { ApusError } from '../../contract/error.ts';
import { maskFields } from '../../platform/masking.ts';
import { exists, locate, resolveName, UntrustedLink } from '../../workspace/locate.ts';
import { inSlices } from '../../workspace/slices.ts';
import { notFound, updateText } from '../../workspace/text-files.ts';
import { allowPassage, disallow, distrust, trustTarget } from '../../workspace/trust.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Handlers } from '../handler.ts';
import { present } from '../set-up.ts';

const drafts = () => import('../../context/inspect-draft.ts');

async function flaggedIn(
  workspace: Workspace,
  name: string,
): Promise<{ path: string; flags: FlaggedPassage[] }> {
  const skill = (await skillCatalogue(workspace)).find(
    ({ path, file, flags }) => flags && (path === name || file === name),
  );
  if (skill?.flags) return { path: skill.path, flags: skill.flags };
  const location = locate(workspace, name);
  const read = await inSlices(readSource(workspace, location));
  if (!read) throw notFound(name);
  return { path: location.path, flags: notAllowed(workspace, location.path, read.flags) };
}

function untrustedTarget(workspace: Workspace, path: string): string {
  try {
    locate(workspace, path);
  } catch (error) {
    if (error instanceof UntrustedLink) return error.target;
    throw error;
  }
  throw new ApusError('invalid_input', `${path} needs no trust: it is not a link to an untrusted place.`);
}

export const handlers: Handlers<'context'> = {
  async 'context.get'({ agentId, ...request }, host) {
    const workspace = host.workspace(agentId);
    await learnConfiguredKeys(workspace, host.secrets);
    return maskedPrompt(await buildContext(workspace, request));
  },
  async 'context.ofDraft'({ agentId, path, content, audience }, host) {
    const workspace = present(host.workspace(agentId));
    await learnConfiguredKeys(workspace, host.secrets);
    return maskFields(await (await drafts()).inspectDraft(workspace, path, content, audience));
  },
  'context.ofTurn': ({ agentId, turnId }, host) =>
    receiptOfTurn(host.agentDatabase(host.agent(agentId).id), turnId),
  'context.flags': ({ agentId, path }, host) => flaggedIn(present(host.workspace(agentId)), path),
  async 'context.allow'({ agentId, path: name, passageId, content }, host) {
    const workspace = present(host.workspace(agentId));
    const seen =
      content === undefined
        ? workspace
        : (await drafts()).withDraft(workspace, locate(workspace, name), content);
    const { path, flags } = await flaggedIn(seen, name);
    if (!flags.some(({ id }) => id === passageId)) {
      throw new ApusError(
        'conflict',
        `That passage is no longer in ${path} as you saw it. Look at it again.`,
      );
    }
    allowPassage(workspace, path, passageId);
    host.emit({ type: 'files.changed', agentId: workspace.agent.id, paths: [path] });
    return {};
  },
  'context.trustLink'({ agentId, path, target: seen }, host) {
    const workspace = present(host.workspace(agentId));
    const target = untrustedTarget(workspace, path);
    if (seen && seen !== target)
      throw new ApusError('conflict', `${path} now leads to ${target}. Look at it again.`);
    trustTarget(workspace, target);
    host.emit({ type: 'files.changed', agentId: workspace.agent.id, paths: [path] });
    return { target };
  },
  'context.revoke'({ agentId, path }, host) {
    const workspace = present(host.workspace(agentId));
    const wasTrusted = distrust(workspace, isAbsolute(path) ? path : resolveName(workspace, path).real);
    if (!disallow(workspace, path) && !wasTrusted)
      throw new ApusError('not_found', `Nothing is trusted or allowed for ${path}.`);
    host.emit({ type: 'files.changed', agentId: workspace.agent.id, paths: [path] });
    return {};
  },
  'personas.list': ({ agentId }, host) => ({ personas: listPersonas(host.workspace(agentId)) }),
  async 'personas.use'({ agentId, name }, host) {
    const workspace = present(host.workspace(agentId));
    if (name !== null && !exists(workspace, personaPath(name))) {
      const bundled = bundledPersona(name);
      const known = listPersonas(workspace).map((persona) => persona.name);
      if (!bundled)
        throw new ApusError('not_found', `There is no persona "${name}". There are: ${known.join(', ')}.`);
      // Copied, so that the owner can edit it and a clone of the workspace is still the whole agent.
      updateText(
        workspace,
        personaPath(name.toLowerCase()),
        { author: 'you' },
        (text) => text ?? readFileSync(bundled, 'utf8'),
      );
    }
    const key = settingKey(host.config(), workspace.agent, 'persona');
    // An agent's own empty value is what switches off a persona that the defaults give.
    const none = key[1] === 'entries' && host.config().agents.defaults.persona ? '' : undefined;
    await (await import('../../config/edit.ts')).editConfig(host.paths, [[key, name ?? none]]);
    return { personas: listPersonas(host.workspace(agentId)) };
  },
};
