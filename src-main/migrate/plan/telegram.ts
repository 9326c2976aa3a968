// Telegram comes over switched off, since two programs on one bot take each other's messages.
import { findPeer, recordPeer, removePeer, storedPeers } from '../../channels/peers.ts';
import { productNames } from '../../contract/migrate.ts';
import type { Plan, StepKind } from '../../doctor/plan/step.ts';
import { withoutAbsent } from '../read/loose.ts';
import { itemsOf, sharedDatabase } from '../records.ts';
import type { Source } from '../source.ts';
import type { Keyring } from './keys.ts';
import { step, type Planning, type Target } from './planning.ts';
import { planSetting } from './settings.ts';

const channel = 'telegram';

/** Only ever someone whom the source let in by number, and who therefore had all of the agent there. */
export function ownerIn({ telegram, lastChat, agents }: Source): string | undefined {
  const { owner, allowed = [] } = telegram ?? {};
  const latestFirst = agents
    .flatMap(({ conversations }) => conversations)
    .sort((one, other) => other.updatedAtMs - one.updatedAtMs)
    .map(({ chat }) => chat);
  const last = [lastChat, ...latestFirst].find(
    (chat) => chat?.channel === channel && allowed.includes(chat.peer),
  );
  return owner ?? (allowed.length === 1 ? allowed[0] : last?.peer);
}

export const ownerKind: StepKind<{ id: string }> = {
  name: 'import-owner',
  undo({ id }, { database }) {
    if (findPeer(database, { channel, id })?.role === 'owner') removePeer(database, { channel, id });
  },
};

function planOwner(planning: Planning, id: string | undefined): Plan[] {
  const { site, source, record, report } = planning;
  const { lastChat } = source;
  if (lastChat && !(lastChat.channel === channel && lastChat.peer === id)) {
    const reason =
      lastChat.channel === channel
        ? 'Nothing shows that this chat is yours alone. Pair with your bot once.'
        : 'Apus does not have this channel.';
    planning.skip(`The last channel, ${lastChat.channel}:${lastChat.peer}`, reason);
  }
  const items = itemsOf(site, record.id, 'setting', 'owner');
  const database = sharedDatabase(site);
  if (!id || items.earlier.size > 0) return [];
  if (database && storedPeers(database).some((peer) => peer.role === 'owner' || peer.id === id)) return [];
  report.settings.push({ key: 'The owner, and last channel', value: `${channel}:${id}` });
  report.notes.push(
    `Telegram user ${id} is taken to be you, and gets your private memory. If that is someone else, remove them in Settings before you switch Telegram on.`,
  );
  const bring = step((run) => {
    run.note(ownerKind, { id });
    recordPeer(run.database, {
      channel,
      id,
      name: `You (from ${productNames[source.product]})`,
      role: 'owner',
    });
  });
  return [{ title: 'The owner on Telegram', steps: [bring, items.save(new Map([['id', id]]))] }];
}

export async function planTelegram(planning: Planning, keyring: Keyring, targets: Target[]): Promise<Plan[]> {
  const { site, source, record, report } = planning;
  const { telegram } = source;
  if (!telegram) return planOwner(planning, undefined);
  const answering = targets.find(({ from }) => from.id === telegram.agent) ?? targets[0];
  const isDefault = record.ownsDefaults
    ? answering === targets[0]
    : site.agents().some((each) => each.isDefault && each.id === answering?.id);
  const plans = await planSetting(planning, keyring, {
    key: ['channels', channel],
    value: withoutAbsent({
      enabled: false,
      agent: isDefault ? undefined : answering?.id,
      allowFrom: telegram.allowed.length > 0 ? telegram.allowed : undefined,
      ...telegram.settings,
    }),
    secret: telegram.token && {
      member: 'botToken',
      key: telegram.token,
      name: 'TELEGRAM_BOT_TOKEN',
      label: 'The Telegram bot’s token',
    },
  });
  const product = productNames[source.product];
  if (plans.length > 0)
    report.notes.push(
      `Telegram is switched off, since a bot can serve only one program. Quit ${product}, then switch it on in Settings or with "apus telegram on".`,
    );
  // A bot that was set up here is not handed to someone from the source.
  const isOurBot =
    plans.length > 0 || itemsOf(site, record.id, 'setting', `channels.${channel}`).earlier.size > 0;
  return [...plans, ...(isOurBot ? planOwner(planning, ownerIn(source)) : [])];
}
