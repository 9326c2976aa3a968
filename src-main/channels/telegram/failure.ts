import { GrammyError } from 'grammy/web';
import { maskKeys } from '../../platform/masking.ts';
import { ChannelError } from '../channel.ts';

export const NEW_TOKEN =
  'Copy it again from @BotFather, and enter it in Settings or with "apus telegram setup".';

/** A network error names the address, which holds the token, so none of its words are used. */
export function explain(error: unknown): ChannelError {
  if (!(error instanceof GrammyError))
    return new ChannelError(
      'later',
      'Telegram cannot be reached. Check this computer’s internet connection.',
    );
  const { error_code: code, description = '', parameters } = error;
  const said = maskKeys(description);
  if (code === 401 || code === 404)
    return new ChannelError('token', `Telegram does not accept the bot’s token. ${NEW_TOKEN}`);
  if (code === 409) {
    const advice = /webhook/i.test(said)
      ? 'Telegram sends this bot’s messages to another service. Enter the token again to take the bot over.'
      : 'Another program is taking this bot’s messages. Stop it, or give Apus a bot of its own.';
    return new ChannelError('rival', advice);
  }
  if (code === 429) {
    const waitMs = (parameters.retry_after ?? 5) * 1000;
    return new ChannelError('later', 'Telegram has asked Apus to slow down.', { waitMs });
  }
  if (parameters.migrate_to_chat_id)
    return new ChannelError('closed', 'The group has moved.', {
      movedTo: String(parameters.migrate_to_chat_id),
    });
  if (code === 403 || /chat not found/i.test(said))
    return new ChannelError('closed', `Telegram does not let the bot write there (${said}).`);
  if (/thread not found/i.test(said))
    return new ChannelError('refused', 'That topic in Telegram is gone.', { isTopicGone: true });
  if (code >= 400 && code < 500) return new ChannelError('refused', `Telegram refused it (${said}).`);
  return new ChannelError('later', `Telegram is having trouble (error ${code}).`);
}
