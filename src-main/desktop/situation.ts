// What the tray shows, kept current from events. It also says when something has newly come to need the owner.
import { callerOf } from '../api/dispatch.ts';
import type { Host } from '../api/host.ts';
import type { ApusEvent } from '../contract/events.ts';
import type { GatewayStatus } from '../contract/gateway.ts';
import type { Output } from '../contract/procedures.ts';
import type { Destination } from '../contract/screens.ts';
import { waitingEvents } from '../contract/waiting-events.ts';
import { withoutCommands } from '../contract/without-commands.ts';

const SETTLE_MS = 300;

export interface Situation {
  gateway: GatewayStatus;
  /** By turn. One that waits for an approval says where. */
  running: Map<string, Destination | undefined>;
  waiting?: Output<'waiting.list'>['waiting'];
  backedUpAt?: string;
}

export type TrayState = 'stopped' | 'starting' | 'running' | 'working' | 'needs-you';

/** Where the owner is needed most. */
export function whereNeeded({ running, waiting }: Situation): Destination | undefined {
  const [first] = waiting ?? [];
  return running.values().find(Boolean) ?? (first && { screen: 'activity', agentId: first.agentId });
}

export function trayState(situation: Situation): TrayState {
  const { state } = situation.gateway;
  if (state === 'failed') return 'needs-you';
  if (state !== 'running') return state;
  if (whereNeeded(situation)) return 'needs-you';
  return situation.running.size > 0 ? 'working' : 'running';
}

const news = {
  review: 'A change to your agent’s files waits for you.',
  conflict: 'Two computers changed the same file. Choose which to keep.',
  pairing: 'Someone asks to talk to your agent.',
};

export function followSituation(
  host: Host,
  { show, tell }: { show: (situation: Situation) => void; tell: (text: string, where: Destination) => void },
): () => void {
  const call = callerOf(host);
  const situation: Situation = { gateway: { state: 'starting' }, running: new Map() };
  const timers = new Map<() => Promise<void>, NodeJS.Timeout>();

  async function lookAtWaiting(): Promise<void> {
    const { waiting } = await call('waiting.list', {});
    for (const { agentId, kind, count } of waiting) {
      const before = situation.waiting?.find((each) => each.agentId === agentId && each.kind === kind);
      // An approval is told of by its turn, with its question.
      if (kind !== 'approval' && situation.waiting && count > (before?.count ?? 0))
        tell(news[kind], { screen: 'activity', agentId });
    }
    situation.waiting = waiting;
  }

  async function lookAtBackup(): Promise<void> {
    const all = await Promise.all(host.agents().map(({ id }) => call('backup.status', { agentId: id })));
    situation.backedUpAt = all
      .flatMap(({ commits }) => commits[0]?.at ?? [])
      .sort((a, b) => Date.parse(b) - Date.parse(a))[0];
  }

  function soon(look: () => Promise<void>): void {
    if (timers.has(look)) return;
    const run = () => {
      timers.delete(look);
      // A workspace that cannot be read has its own screen and finding.
      look().then(
        () => show(situation),
        () => undefined,
      );
    };
    timers.set(look, setTimeout(run, SETTLE_MS));
  }

  function hearTurn({ agentId, sessionKey, turn }: Extract<ApusEvent, { type: 'turn.updated' }>): void {
    const asking = turn.approval && ({ screen: 'chat', agentId, sessionKey } as const);
    if (asking && !situation.running.get(turn.id)) tell(turn.approval?.question ?? '', asking);
    if (turn.status === 'running') situation.running.set(turn.id, asking);
    else situation.running.delete(turn.id);
  }

  const stopListening = host.onEvent((event) => {
    if (event.type === 'turn.delta') return;
    if (event.type === 'turn.updated') hearTurn(event);
    if (event.type === 'owner.told') {
      const { text, isNotice, agentId, sessionKey } = event;
      tell(isNotice ? withoutCommands(text) : text, { screen: 'chat', agentId, sessionKey });
    }
    if (event.type === 'gateway.changed') {
      situation.gateway = event.status;
      situation.running.clear();
      if (event.status.problem) tell(withoutCommands(event.status.problem), { screen: 'doctor' });
    }
    if (waitingEvents.includes(event.type)) soon(lookAtWaiting);
    if (event.type === 'backup.changed') soon(lookAtBackup);
    show(situation);
  });
  show(situation);
  return () => {
    stopListening();
    timers.forEach(clearTimeout);
  };
}
