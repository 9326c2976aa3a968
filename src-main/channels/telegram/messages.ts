// A Telegram message in the words of `Incoming`.
import type { Message, MessageOrigin, User, UserFromGetMe } from 'grammy/types';
import type { Address, Incoming, IncomingFile } from '../channel.ts';
import { richText } from './rich-text.ts';
import { MAX_MESSAGE_UNITS } from './split.ts';

const UNREADABLE = {
  voice: 'voice messages',
  audio: 'audio',
  video: 'videos',
  video_note: 'videos',
  animation: 'animations',
  poll: 'polls',
  story: 'stories',
  game: 'games',
  paid_media: 'paid media',
} satisfies Partial<Record<keyof Message, string>>;

/** Anyone can choose any name, so it is kept to one short line with nothing hidden in it. */
export const tidyName = (name = '') =>
  name
    .replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\u{E0000}-\u{E007F}]/gu, ' ')
    .slice(0, 100)
    .toWellFormed()
    .trim() || 'Someone';

/** A name cannot hold an @, so it cannot pass for someone's handle. */
function nameOf({ first_name, last_name, username }: User): string {
  const name = tidyName([first_name, last_name].join(' ').replaceAll('@', '').slice(0, 60));
  return username ? `${name} (@${username})` : name;
}

function originOf(origin: MessageOrigin): string {
  if (origin.type === 'user') return nameOf(origin.sender_user);
  if (origin.type === 'hidden_user') return tidyName(origin.sender_user_name);
  return tidyName((origin.type === 'chat' ? origin.sender_chat : origin.chat).title);
}

/** A thread is a topic only in a forum. Elsewhere it is a chain of replies, and cannot be written to. */
export const addressOf = (
  message: Pick<Message, 'chat' | 'is_topic_message' | 'message_thread_id'>,
): Address => ({
  channel: 'telegram',
  chat: String(message.chat.id),
  topic: message.is_topic_message ? message.message_thread_id : undefined,
});

function fileOf({ photo, document, animation }: Message): IncomingFile | undefined {
  const largest = photo?.toSorted((one, other) => one.width - other.width).at(-1);
  if (largest) return { id: largest.file_id, name: 'photo.jpg', bytes: largest.file_size, isPhoto: true };
  if (!document || animation) return undefined;
  const name = tidyName(document.file_name ?? 'document');
  return { id: document.file_id, name, bytes: document.file_size, isPhoto: false };
}

const entitiesOf = (message: Message) => message.entities ?? message.caption_entities ?? [];

function textOf(message: Message): string {
  const {
    text = message.caption,
    rich_message: rich,
    checklist,
    dice,
    sticker,
    location,
    venue,
    contact,
  } = message;
  // The address behind a link is not in the text.
  const links = entitiesOf(message).flatMap((entity) => (entity.type === 'text_link' ? entity.url : []));
  if (text) return [text, ...links.map((url) => `[Link: ${url}]`)].join('\n');
  if (rich) return richText(rich.blocks);
  if (checklist)
    return [
      checklist.title,
      ...checklist.tasks.map((task) => `${task.completion_date ? '☑' : '☐'} ${task.text}`),
    ].join('\n');
  if (dice) return `[${dice.emoji} ${dice.value}]`;
  if (sticker) return sticker.emoji ?? '[A sticker]';
  if (location)
    return `[Location: ${location.latitude}, ${location.longitude}${venue ? `, ${tidyName(venue.title)}` : ''}]`;
  return contact
    ? `[Contact: ${tidyName(`${contact.first_name} ${contact.last_name ?? ''}`)}, ${contact.phone_number}]`
    : '';
}

function mentions(message: Message, me: UserFromGetMe): boolean {
  const text = (message.text ?? message.caption ?? '').toLowerCase();
  const handle = new RegExp(`(^|[^\\w]|^/\\w+)@${me.username.toLowerCase()}(?!\\w)`);
  return (
    handle.test(text) ||
    entitiesOf(message).some((entity) => entity.type === 'text_mention' && entity.user.id === me.id)
  );
}

function commandOf({ text = '' }: Message, me: UserFromGetMe): Incoming['command'] {
  const [, name, bot = me.username, rest] =
    /^\/(start|help|new|stop)(?:@(\w+))?(\s+\S[^]*)?\s*$/i.exec(text) ?? [];
  const command = name?.toLowerCase() as Incoming['command'];
  // Only /start takes more. "/new idea: ..." is a message, and its words must not be lost.
  return bot.toLowerCase() === me.username.toLowerCase() && (!rest || command === 'start')
    ? command
    : undefined;
}

/** Nothing for a service message, or for another bot's, with which it could talk for ever. */
export function toIncoming(id: string, message: Message, me: UserFromGetMe): Incoming | undefined {
  const { from, chat, sender_chat: asChat, forward_origin: origin, via_bot: viaBot } = message;
  if (!from || (from.is_bot && !asChat)) return undefined;
  // In a forum, every message counts as a reply to the one that made its topic.
  const repliedTo = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const text = textOf(message);
  const ownFile = fileOf(message);
  const unreadable = Object.entries(UNREADABLE).find(([field]) => field in message)?.[1];
  if (!text && !ownFile && !unreadable) return undefined;

  const forwardedFrom = origin ? originOf(origin) : viaBot && nameOf(viaBot);
  const isToBot = repliedTo?.from?.id === me.id;
  const quote = message.quote?.text ?? (repliedTo && textOf(repliedTo));
  const isOwn = repliedTo?.from?.id === from.id && !repliedTo.forward_origin && !repliedTo.via_bot;
  return {
    id,
    messageId: String(message.message_id),
    address: addressOf(message),
    groupName: chat.type === 'private' ? undefined : tidyName(chat.title),
    sender: asChat
      ? { id: `as${asChat.id}`, name: tidyName(asChat.title) }
      : { id: String(from.id), name: nameOf(from) },
    sentAtMs: message.date * 1000,
    text,
    command: forwardedFrom ? undefined : commandOf(message, me),
    isAddressed: chat.type === 'private' || isToBot || mentions(message, me),
    forwardedFrom,
    quoted:
      quote || (repliedTo && fileOf(repliedTo))
        ? { text: quote ?? '', isForeign: !isToBot && !isOwn }
        : undefined,
    album: message.media_group_id,
    mayBeCut: (message.text?.length ?? 0) > MAX_MESSAGE_UNITS * 0.75,
    file: ownFile ?? (repliedTo && fileOf(repliedTo)),
    unreadable,
  };
}
