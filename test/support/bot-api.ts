// A stand-in for Telegram's Bot API on loopback, written from its reference. It refuses what the reference rules out.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const MAX_FILE_BYTES = 20 * 2 ** 20;
const STYLES = ['bold', 'italic', 'underline', 'strikethrough', 'spoiler'];
const CODE = ['code', 'pre'];

export const BOT = { id: 4242424242, is_bot: true, first_name: 'Apus', username: 'apus_test_bot' };
export const botToken = (letter = 'x') => [BOT.id, ':', 'AA', `${letter}7Qp`.repeat(8), 'z'].join('');

export const refusal = (error_code, description, parameters) => ({
  ok: false,
  error_code,
  description,
  parameters,
});
export const flood = (retry_after) =>
  refusal(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });

function check(isRight, problem) {
  if (!isRight) throw refusal(400, `Bad Request: ${problem}`);
}

function checkEntities(text, entities) {
  check(entities.length <= 100, 'too many entities');
  for (const [at, entity] of entities.entries()) {
    const { type, offset, length, url } = entity;
    const end = offset + length;
    check(
      [...STYLES, ...CODE, 'blockquote', 'text_link'].includes(type),
      "can't parse entities: unsupported type",
    );
    check(
      offset >= 0 && length > 0 && end <= text.length,
      "can't parse entities: entity ends after the end of the text",
    );
    check(
      text.slice(offset, end).isWellFormed(),
      "can't parse entities: entity ends in the middle of a UTF-16 symbol",
    );
    check(
      type !== 'text_link' || /^(https?|tg):\/\/[^/]+\.[^/]/.test(url),
      `entity URL '${url}' is invalid: Wrong HTTP URL`,
    );
    for (const other of entities.slice(0, at)) {
      const otherEnd = other.offset + other.length;
      if (otherEnd <= offset || end <= other.offset) continue;
      const types = [type, other.type];
      check((other.offset - offset) * (otherEnd - end) <= 0, "can't parse entities: entities intersect");
      check(
        types.some((each) => STYLES.includes(each)) && !types.some((each) => CODE.includes(each)),
        "can't parse entities: they can't be nested",
      );
    }
  }
}

function checkButtons(markup) {
  for (const { callback_data } of markup?.inline_keyboard.flat() ?? [])
    check(callback_data && Buffer.byteLength(callback_data) <= 64, 'BUTTON_DATA_INVALID');
}

/** What is left of a text once its tags are parsed. */
function withoutHtml(html) {
  const open = [];
  const text = html.replace(/<(\/?)([\w-]*)[^<>]*>|</g, (_, closes, tag) => {
    check(
      /^(b|strong|i|em|u|ins|s|strike|del|a|code|pre|blockquote|tg-spoiler)$/.test(tag),
      `can't parse entities: Unsupported start tag "${tag}"`,
    );
    check(closes ? open.pop() === tag : open.push(tag), "can't parse entities: Unmatched end tag");
    return '';
  });
  check(open.length === 0, "can't parse entities: Can't find end tag");
  return text.replace(/&(lt|gt|amp|quot);/g, (_, name) => ({ lt: '<', gt: '>', amp: '&', quot: '"' })[name]);
}

export async function startBotApi() {
  const chats = new Map();
  const files = new Map();
  const hooks = [];
  const state = { token: botToken(), webhook: '', isDown: false, updates: [], nextUpdateId: 1000 };
  const [sent, calls] = [[], []];
  let nextId = 1;
  let poller;

  function chatOf({ chat_id, message_thread_id: topic }) {
    const chat = chats.get(Number(chat_id));
    check(chat, 'chat not found');
    if (chat.hasBlocked) throw refusal(403, 'Forbidden: bot was blocked by the user');
    if (chat.movedTo)
      throw refusal(400, 'Bad Request: group chat was upgraded to a supergroup chat', {
        migrate_to_chat_id: chat.movedTo,
      });
    check(topic === undefined || chat.topics?.includes(topic), 'message thread not found');
    return chat;
  }

  const methods = {
    getMe: () => ({ ...BOT, can_join_groups: true, can_read_all_group_messages: false }),
    deleteWebhook: () => ((state.webhook = ''), true),
    setMyCommands: () => true,
    async getUpdates({ offset = 0, timeout = 0, limit = 100 }, response) {
      if (state.webhook)
        throw refusal(
          409,
          "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first",
        );
      poller?.reject(
        refusal(
          409,
          'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running',
        ),
      );
      poller = undefined;
      state.updates = state.updates.filter(({ update_id }) => update_id >= offset);
      if (state.updates.length === 0 && timeout > 0) {
        const mine = (poller = Promise.withResolvers());
        const timer = setTimeout(mine.resolve, timeout * 1000);
        response.once('close', mine.resolve);
        await mine.promise.finally(() => clearTimeout(timer));
      }
      return state.updates.filter(({ update_id }) => update_id >= offset).slice(0, limit);
    },
    sendMessage(input) {
      const chat = chatOf(input);
      const { parse_mode: mode, entities = [], reply_markup } = input;
      check(!mode || mode === 'HTML', 'unsupported parse_mode');
      const text = mode ? withoutHtml(input.text) : input.text;
      check(text.isWellFormed(), 'text must be encoded in UTF-8');
      check(text.trim(), 'message text is empty');
      check(text.length <= 4096, 'message is too long');
      checkEntities(text, entities);
      checkButtons(reply_markup);
      const message = { message_id: nextId++, from: BOT, chat, date: Math.floor(Date.now() / 1000), text };
      sent.push({ ...input, ...message });
      return message;
    },
    sendChatAction: (input) => Boolean(chatOf(input)),
    answerCallbackQuery: ({ text = '' }) => (check(text.length <= 200, 'MESSAGE_TOO_LONG'), true),
    editMessageReplyMarkup({ message_id, reply_markup }) {
      const message = sent.find((each) => each.message_id === message_id);
      check(message, 'message to edit not found');
      checkButtons(reply_markup);
      return Object.assign(message, { reply_markup });
    },
    getFile({ file_id }) {
      check(files.has(file_id), 'invalid file_id');
      check(files.get(file_id).length <= MAX_FILE_BYTES, 'file is too big');
      return { file_id, file_unique_id: file_id, file_path: `files/${file_id}` };
    },
  };

  async function answer(request, response) {
    const [, isFile, token, method] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(request.url) ?? [];
    if (token !== state.token) throw token ? refusal(401, 'Unauthorized') : refusal(404, 'Not Found');
    if (isFile) return files.get(method.replace('files/', ''));
    if (!methods[method]) throw refusal(404, 'Not Found');
    const input = await json(request).catch(() => ({}));
    calls.push({ method, input, atMs: Date.now() });
    const at = hooks.findIndex((each) => each.method === method && each.matches(input));
    const run = async () => ({ ok: true, result: await methods[method](input, response) });
    return at < 0 ? run() : hooks.splice(at, 1)[0].instead(run);
  }

  const server = createServer(async (request, response) => {
    if (state.isDown) return request.socket.destroy();
    const body = await answer(request, response).catch((error) => error);
    if (body instanceof Error) throw body;
    response.writeHead(body.error_code ?? 200).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function push(update) {
    const whole = { update_id: state.nextUpdateId++, ...update };
    state.updates.push(whole);
    poller?.resolve();
    return whole;
  }

  function addChat(chat) {
    chats.set(chat.id, chat);
    return chat;
  }

  function person(id, first_name) {
    const from = { id, is_bot: false, first_name };
    const own = addChat({ id, type: 'private', first_name });
    const member = (status) => ({ status, user: BOT });
    return {
      id,
      from,
      chat: own,
      /** `more` are further fields of the message, such as its `chat`. */
      says: (text, more) =>
        push({
          message: {
            message_id: nextId++,
            from,
            chat: own,
            date: Math.floor(Date.now() / 1000),
            text,
            ...more,
          },
        }),
      presses: (message, data) =>
        push({ callback_query: { id: String(nextId++), from, message, chat_instance: '1', data } }),
      setsBot: (chat, before, now) =>
        push({
          my_chat_member: {
            chat,
            from,
            date: 1,
            old_chat_member: member(before),
            new_chat_member: member(now),
          },
        }),
    };
  }

  return {
    apiRoot: `http://127.0.0.1:${server.address().port}`,
    state,
    sent,
    person,
    group: (id, title, more) => addChat({ id, type: 'supergroup', title, ...more }),
    file(bytes, more) {
      const file_id = `file${nextId++}`;
      files.set(file_id, Buffer.from(bytes));
      return { file_id, file_unique_id: file_id, file_size: bytes.length, ...more };
    },
    /** Sends an update once more, as when its confirmation was lost. */
    repeat: push,
    callsOf: (method) => calls.filter((call) => call.method === method),
    textsTo: ({ id }) => sent.filter(({ chat }) => chat.id === id).map(({ text }) => text),
    /** The next such call is answered by `instead`, which is given the function that would really do it. */
    once: (method, instead, matches = () => true) => void hooks.push({ method, instead, matches }),
    setDown(isDown) {
      state.isDown = isDown;
      if (isDown) server.closeAllConnections();
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
