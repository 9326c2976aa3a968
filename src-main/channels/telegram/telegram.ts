// Telegram as a channel.
import type { Opts, UserFromGetMe } from 'grammy/types';
import { ApusError } from '../../contract/error.ts';
import { ChannelError, type Address, type Channel, type IncomingFile } from '../channel.ts';
import { client } from './client.ts';
import { explain, NEW_TOKEN } from './failure.ts';
import { format } from './format.ts';
import { split } from './split.ts';
import { poll } from './updates.ts';

const MAX_FILE_MB = 20;
const DOWNLOAD_MS = 120_000;
// The sign lasts five seconds.
const TYPING_EVERY_MS = 4500;
const COMMANDS = [
  { command: 'new', description: 'Start afresh' },
  { command: 'stop', description: 'Stop the reply' },
];

const placeOf = ({ chat, topic }: Address) => ({
  chat_id: chat.startsWith('@') ? chat : Number(chat),
  message_thread_id: topic,
});

export function openTelegram(token: string, root = 'https://api.telegram.org'): Channel {
  // It becomes part of an address.
  if (!/^\d+:[\w-]+$/.test(token))
    throw new ChannelError(
      'token',
      `That is not a bot’s token, which is a number, a colon and some letters. ${NEW_TOKEN}`,
    );
  const apiRoot = root.replace(/\/+$/, '');
  const ask = client(token, apiRoot);
  const floodedUntilMs = new Map<string, number>();
  let me: UserFromGetMe | undefined;

  function noteFlood({ chat }: Address, error: unknown): void {
    if (error instanceof ChannelError && error.advice.waitMs)
      floodedUntilMs.set(chat, Date.now() + error.advice.waitMs);
  }

  /** Neither its formatting nor, in a direct chat, a deleted topic may cost a message. */
  async function send(message: Opts<'sendMessage'>, signal: AbortSignal): Promise<unknown> {
    return ask('sendMessage', message, signal).catch((error: ChannelError) => {
      const { chat_id: chat, message_thread_id: topic, entities } = message;
      if (error.advice.isTopicGone) {
        if (topic && Number(chat) > 0) return send({ ...message, message_thread_id: undefined }, signal);
      } else if (error.trouble === 'refused' && entities?.length)
        return send({ ...message, entities: undefined }, signal);
      throw error;
    });
  }

  async function download({ id, name, bytes = 0 }: IncomingFile, stop: AbortSignal): Promise<Buffer> {
    if (bytes > MAX_FILE_MB * 2 ** 20)
      throw new ApusError(
        'too_large',
        `${name} is too large: Telegram gives a bot files of up to ${MAX_FILE_MB} MB.`,
      );
    const signal = AbortSignal.any([stop, AbortSignal.timeout(DOWNLOAD_MS)]);
    try {
      const { file_path: path } = await ask('getFile', { file_id: id }, signal);
      const response = await fetch(`${apiRoot}/file/bot${token}/${path}`, { signal });
      if (response.ok) return Buffer.from(await response.arrayBuffer());
      throw new ChannelError('later', `Telegram answered with error ${response.status}.`);
    } catch (error) {
      const { message } = error instanceof ChannelError ? error : explain(error);
      throw new ApusError('remote_failed', `${name} could not be fetched. ${message} Send it again.`);
    }
  }

  return {
    async identify(signal) {
      me = await ask('getMe', {}, signal);
      const hearsMentions = me.can_read_all_group_messages ?? false;
      return { name: `@${me.username}`, link: `https://t.me/${me.username}`, hearsMentions };
    },
    async claim(signal) {
      await ask('deleteWebhook', {}, signal);
      // Only the menu is lost if this fails.
      await ask('setMyCommands', { commands: COMMANDS }, signal).catch(() => undefined);
    },
    listen: async (hear, signal) => poll(ask, me ?? (await ask('getMe', {}, signal)), hear, signal),
    parts: async ({ address, markdown, replyTo, buttons }) =>
      split(await format(markdown)).map(({ text, entities }, at, all) => async (signal) => {
        const keyboard = buttons?.map(({ label, data }) => ({ text: label, callback_data: data }));
        const message = {
          ...placeOf(address),
          text,
          entities,
          // To make a preview, Telegram would open an address that the model wrote, and that can carry private words.
          link_preview_options: { is_disabled: true },
          reply_parameters:
            replyTo && at === 0
              ? { message_id: Number(replyTo), allow_sending_without_reply: true }
              : undefined,
          reply_markup: keyboard && at === all.length - 1 ? { inline_keyboard: [keyboard] } : undefined,
        };
        try {
          await send(message, signal);
        } catch (error) {
          noteFlood(address, error);
          throw error;
        }
      }),
    download,
    showTyping(address) {
      const ended = new AbortController();
      function show(): void {
        if (Date.now() < (floodedUntilMs.get(address.chat) ?? 0)) return;
        ask('sendChatAction', { ...placeOf(address), action: 'typing' }, ended.signal).catch(
          (error: unknown) => noteFlood(address, error),
        );
      }
      show();
      const timer = setInterval(show, TYPING_EVERY_MS);
      return () => {
        clearInterval(timer);
        ended.abort();
      };
    },
  };
}
