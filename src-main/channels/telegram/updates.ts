// Long polling. grammY's own loop confirms an update once it is handled; here that must be once it is stored.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Update, UserFromGetMe } from 'grammy/types';
import type { Heard } from '../channel.ts';
import type { Ask } from './client.ts';
import { addressOf, tidyName, toIncoming } from './messages.ts';

const POLL_SECONDS = 30;
// For a server that answers at once when it has nothing.
const SHORTEST_POLL_MS = 250;

function toHeard(update: Update, me: UserFromGetMe, ask: Ask): Heard | undefined {
  const { message, callback_query: press, my_chat_member: membership } = update;
  if (message) {
    const address = addressOf(message);
    const { migrate_to_chat_id: to, migrate_from_chat_id: from } = message;
    if (to) return { type: 'moved', address, to: String(to) };
    if (from) return { type: 'moved', address: { ...address, chat: String(from) }, to: address.chat };
    const incoming = toIncoming(`telegram:${me.id}:${update.update_id}`, message, me);
    return incoming && { type: 'message', message: incoming };
  }
  if (press?.message) {
    const { chat, message_id } = press.message;
    const respond = async (text: string, isSettled: boolean) => {
      // The outcome stays in the place of the buttons.
      const reply_markup = { inline_keyboard: [[{ text, callback_data: 'settled' }]] };
      await Promise.allSettled([
        ask('answerCallbackQuery', { callback_query_id: press.id, text }),
        isSettled && ask('editMessageReplyMarkup', { chat_id: chat.id, message_id, reply_markup }),
      ]);
    };
    const [address, senderId] = [addressOf(press.message), String(press.from.id)];
    return { type: 'press', address, senderId, data: press.data ?? '', respond };
  }
  if (!membership || membership.chat.type === 'channel') return undefined;
  const { chat, from, old_chat_member: before, new_chat_member: now } = membership;
  const isOut = ({ status }: typeof now) => status === 'left' || status === 'kicked';
  const address = addressOf({ chat });
  if (isOut(now)) return { type: 'removed', address };
  if (chat.type === 'private' || !isOut(before)) return undefined;
  return { type: 'added', address, groupName: tidyName(chat.title), senderId: String(from.id) };
}

export async function poll(
  ask: Ask,
  me: UserFromGetMe,
  hear: (batch: Heard[]) => Promise<void>,
  signal: AbortSignal,
): Promise<never> {
  const allowed_updates = ['message', 'callback_query', 'my_chat_member'] as const;
  let offset: number | undefined;
  // The first is answered at once, which shows that it works.
  for (let timeout = 0; ; timeout = POLL_SECONDS) {
    const startedAt = performance.now();
    const updates = await ask('getUpdates', { offset, timeout, allowed_updates }, signal);
    await hear(updates.flatMap((update) => toHeard(update, me, ask) ?? []));
    // An offset is used once. After a quiet week Telegram numbers afresh, and an old one could skip messages.
    const last = updates.at(-1);
    offset = last && last.update_id + 1;
    if (!last && timeout > 0 && performance.now() - startedAt < SHORTEST_POLL_MS)
      await sleep(SHORTEST_POLL_MS, undefined, { signal });
  }
}
