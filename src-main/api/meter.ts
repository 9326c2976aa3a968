// Counts each request to a model, and refuses one that a cap forbids.
import { EventEmitter, once } from 'node:events';
import { configuredModel, fallbacksOf, type Meter, type Model } from '../agent/providers.ts';
import { capOn, capsOver, describeReached, isFirstNotice, isSet } from '../automation/spend/caps.ts';
import { recordSpend, type Spender } from '../automation/spend/record.ts';
import { ApusError } from '../contract/error.ts';
import type { CapName, SpendKind } from '../contract/spend.ts';
import type { Usage } from '../contract/usage.ts';
import { todayOf } from '../memory/today.ts';
import { logFailure } from '../platform/log.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { deliver } from './deliver.ts';
import type { Host } from './host.ts';

const underWay = new Set<{ host: Host; caps: CapName[]; allowance: Usage }>();
const requests = new EventEmitter().setMaxListeners(0);

const capsSet = (host: Host, kind: SpendKind) => {
  const { budget } = host.config();
  return { budget, caps: capsOver(kind).filter((name) => isSet(budget[name])) };
};

/** The failure that a request of this kind would meet now. The first of each day is told to the owner. */
export function overBudget(host: Host, workspace: Workspace, kind: SpendKind): ApusError | undefined {
  const { budget, caps } = capsSet(host, kind);
  for (const name of caps) {
    const day = todayOf(workspace);
    const cap = capOn(workspace.database, budget, name, day);
    if (!cap.isReached) continue;
    const text = describeReached(name, cap);
    if (isFirstNotice(workspace.database, name, day))
      deliver(host, workspace.agent.id, { from: 'Spending', id: `cap:${name}:${day}`, text, isNotice: true });
    return new ApusError('over_budget', text);
  }
  return undefined;
}

/** Whether the requests under way may use up a cap. One more then waits, to see what they leave. */
function isSpokenFor(host: Host, workspace: Workspace, kind: SpendKind): boolean {
  const { budget, caps } = capsSet(host, kind);
  return caps.some((name) => {
    const open = [...underWay].filter((each) => each.host === host && each.caps.includes(name));
    const allowances = open.map(({ allowance }) => allowance);
    return (
      open.length > 0 && capOn(workspace.database, budget, name, todayOf(workspace), allowances).isReached
    );
  });
}

export interface TurnMeter extends Meter {
  check(): void;
}

/** One for each run, with all its subagents. */
export function meterFor(host: Host, workspace: Workspace, spender: Spender): TurnMeter {
  let isNewRun = true;
  const meter: TurnMeter = {
    check() {
      const refusal = overBudget(host, workspace, spender.kind);
      if (refusal) throw refusal;
    },
    async begin(allowance, signal) {
      for (meter.check(); isSpokenFor(host, workspace, spender.kind); meter.check())
        await once(requests, 'end', { signal });
      const { caps } = capsSet(host, spender.kind);
      const request = caps.length > 0 && { host, caps, allowance: allowance() };
      if (request) underWay.add(request);
      return (used) => {
        // Those that wait go on only after this function has returned, and so after the record is made.
        if (request && underWay.delete(request)) requests.emit('end');
        if (!used) return;
        try {
          recordSpend(workspace, spender, used, isNewRun);
          isNewRun = false;
        } catch (error) {
          // The reply is paid for, and must not be lost as well.
          logFailure('recording what a request cost', error);
        }
      };
    },
  };
  return meter;
}

/** It fails before anything is stored if the cap is reached already. */
export async function meteredModel(
  host: Host,
  { agent }: Workspace,
  meter: TurnMeter,
  name = agent.model,
): Promise<Model> {
  const model = await configuredModel(host.config(), name, host.secrets, fallbacksOf(agent.settings), meter);
  meter.check();
  return model;
}
