import { existsSync } from 'node:fs';
import { learnConfiguredKeys } from '../../agent/known-keys.ts';
import { ApusError } from '../../contract/error.ts';
import type { Fact } from '../../contract/facts.ts';
import { listLogs } from '../../memory/daily-log.ts';
import { strengthOf, withinBudget } from '../../memory/facts/ageing.ts';
import { holdsKey } from '../../memory/facts/evidence.ts';
import { add, confirm, reject } from '../../memory/facts/rules.ts';
import { budgetOf, changeFacts, findFact, readFacts, warmUpFacts } from '../../memory/facts/store.ts';
import { todayOf } from '../../memory/today.ts';
import { pacedFlatMap } from '../../platform/pace.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { present } from '../set-up.ts';

type Decision = (facts: Fact[], today: string) => { id: string; facts: Fact[] };

async function decide(host: Host, agentId: string | undefined, decision: Decision): Promise<{ fact: Fact }> {
  const workspace = present(host.workspace(agentId));
  await warmUpFacts(workspace);
  let fact!: Fact;
  changeFacts(workspace, { author: 'you' }, (before, today) => {
    const { id, facts } = decision(before, today);
    fact = findFact(facts, id);
    return facts;
  });
  host.emit({ type: 'memory.changed', agentId: workspace.agent.id });
  return { fact };
}

async function checkText(host: Host, agentId: string | undefined, text: string): Promise<void> {
  if (!/[\p{L}\p{N}]/u.test(text)) throw new ApusError('invalid_input', 'Write the fact in words.');
  await learnConfiguredKeys(host.workspace(agentId), host.secrets);
  if (holdsKey(text)) {
    throw new ApusError(
      'invalid_input',
      'That holds a key or password, and facts go to the model and the backup. Keep it with "apus secrets set".',
    );
  }
}

function conversationOf(host: Host, agentId: string): (turnId?: string) => string | undefined {
  const database = existsSync(host.paths.agentDatabase(agentId)) ? host.agentDatabase(agentId) : undefined;
  return (turnId) =>
    turnId &&
    database?.get<{ key: string }>('SELECT conversation AS key FROM turns WHERE id = ?', turnId)?.key;
}

export const handlers: Handlers<'facts'> = {
  async 'facts.list'({ agentId }, host) {
    const workspace = present(host.workspace(agentId));
    const { path, facts, unreadable } = await readFacts(workspace);
    const today = todayOf(workspace);
    const fitting = withinBudget(facts, today, budgetOf(workspace));
    const texts = new Map(facts.map(({ id, text }) => [id, text]));
    const sessionOf = conversationOf(host, workspace.agent.id);
    return {
      facts: await pacedFlatMap(facts, (fact) => ({
        ...fact,
        path,
        score: Number(strengthOf(fact, today).toFixed(2)),
        fits: fitting.has(fact),
        replacesText: fact.replaces && texts.get(fact.replaces),
        sessionKey: sessionOf(fact.source),
      })),
      unreadable: unreadable.map((line) => ({ ...line, path })),
      isExtracting: workspace.config.memory.facts.extract,
    };
  },
  async 'facts.add'({ agentId, text }, host) {
    await checkText(host, agentId, text);
    return decide(host, agentId, (facts, today) => add(facts, text, today));
  },
  async 'facts.correct'({ agentId, id, text }, host) {
    await checkText(host, agentId, text);
    return decide(host, agentId, (facts, today) => add(facts, text, today, findFact(facts, id)));
  },
  'facts.confirm': ({ agentId, id }, host) =>
    decide(host, agentId, (facts, today) => ({ id, facts: confirm(facts, findFact(facts, id), today) })),
  'facts.reject': ({ agentId, id }, host) =>
    decide(host, agentId, (facts) => ({ id, facts: reject(facts, findFact(facts, id)) })),
  async 'facts.extract'({ agentId }, host) {
    const { extractFacts } = await import('../extract-facts.ts');
    return extractFacts(host, present(host.workspace(agentId)).agent.id, AbortSignal.timeout(10 * 60_000));
  },
  async 'facts.mentions'({ agentId, what }, host) {
    const workspace = present(host.workspace(agentId));
    const { findMentions, subjectNamed } = await import('../../memory/forget/files.ts');
    return { mentions: await findMentions(workspace, await subjectNamed(workspace, what)) };
  },
  'facts.forget': async (input, host) => (await import('../forget.ts')).forget(host, input),
  async 'memory.logs'({ agentId }, host) {
    const workspace = present(host.workspace(agentId));
    return { today: todayOf(workspace), logs: await listLogs(workspace) };
  },
};
