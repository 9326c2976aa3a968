// What the model is given for some messages: the sender's own words as they are, and all others' fenced.
import type { Message } from '../agent/new-turn.ts';
import { asImage, typeOfBytes } from '../agent/tools/media.ts';
import type { ToolScope } from '../agent/tools/tool.ts';
import { untrusted } from '../agent/tools/untrusted.ts';
import { readDocument } from '../agent/web/reader.ts';
import {
  attachedBytes,
  MAX_ATTACHED_BYTES,
  MAX_ATTACHMENTS,
  type Attachment,
} from '../contract/attachment.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import { maskKeys } from '../platform/masking.ts';
import { decodeText, isBinary } from '../platform/text.ts';
import type { Channel, Incoming, IncomingFile } from './channel.ts';

// For the documents of one message together.
const MAX_DOCUMENT_CHARS = { owner: 100_000, guest: 20_000 };
const MAX_QUOTED_CHARS = 2000;

export interface Composed {
  /** Absent if nothing in it could be read. */
  message?: Message;
  /** For the sender: what was left out. */
  problems: string[];
}

interface Reading {
  channel: Channel;
  role: 'owner' | 'guest';
  signal: AbortSignal;
}

/** A guest's PDF goes as text, since a provider charges for each page as a picture too. */
async function readFile(
  file: IncomingFile,
  roomBytes: number,
  { channel, role, signal }: Reading,
): Promise<Attachment | { text: string; isWhole: boolean }> {
  const bytes = await channel.download(file, signal);
  const contentType = typeOfBytes(bytes);
  if (contentType === 'application/pdf') {
    if (role === 'owner' && bytes.length <= roomBytes)
      return { name: file.name.slice(-255), mediaType: contentType, base64: bytes.toString('base64') };
    const { text, more } = await readDocument({ bytes, page: 1, contentType }, signal);
    return { text, isWhole: more === '' };
  }
  if (contentType) {
    if (bytes.length <= roomBytes || bytes.length > MAX_ATTACHED_BYTES) return asImage(file.name, bytes);
    throw new ApusError('too_large', `${file.name} did not fit with the other files. Send it by itself.`);
  }
  // No character takes more than four bytes.
  const start = bytes.subarray(0, MAX_DOCUMENT_CHARS.owner * 4 + 4);
  const text = decodeText(start);
  if (!isBinary(text)) return { text, isWhole: true };
  throw new ApusError('invalid_input', `I cannot read ${file.name}. Send a picture, a PDF or a text file.`);
}

export async function compose(messages: Incoming[], reading: Reading): Promise<Composed> {
  const by: ToolScope['by'] = { author: 'agent', turnId: '' };
  const pieces: string[] = [];
  const attachments: Attachment[] = [];
  const problems = new Set<string>();
  let roomChars = MAX_DOCUMENT_CHARS[reading.role];

  async function addFile(file: IncomingFile): Promise<void> {
    const isFull = attachments.length === MAX_ATTACHMENTS;
    const read = await readFile(file, isFull ? 0 : MAX_ATTACHED_BYTES - attachedBytes(attachments), reading);
    if (!file.isPhoto) by.untrusted = true;
    if ('base64' in read) return void attachments.push(read);
    // Masked first, since half a key would not be recognised.
    const text = maskKeys(read.text);
    const isCut = !read.isWhole || text.length > roomChars;
    if (isCut) problems.add(`${file.name} is too long, so I was given only the start of it.`);
    const document = untrusted({ by }, `${file.name}:\n${text.slice(0, roomChars)}`);
    pieces.push(`[${isCut ? 'The start of a' : 'A'} document is attached.]\n${document}`);
    roomChars = Math.max(0, roomChars - text.length);
  }

  for (const { text, quoted, forwardedFrom, file, unreadable } of messages) {
    if (quoted) {
      const fenced = untrusted(
        { by: quoted.isForeign ? by : { ...by } },
        quoted.text.slice(0, MAX_QUOTED_CHARS),
      );
      pieces.push(`[In reply to this message:]\n${fenced}`);
    }
    if (forwardedFrom) {
      if (text || file) pieces.push(`[Forwarded.]\n${untrusted({ by }, `From ${forwardedFrom}:\n${text}`)}`);
    } else if (text) pieces.push(text);
    if (unreadable)
      problems.add(`I cannot take in ${unreadable}. Write it as text, or send a photo or document.`);
    if (file) await addFile(file).catch((error: unknown) => problems.add(toFailure(error).message));
  }

  const [first] = messages;
  const isEmpty =
    attachments.length === 0 && pieces.length === messages.filter(({ quoted }) => quoted).length;
  if (!first || isEmpty) return { problems: [...problems] };
  if (problems.size > 0)
    pieces.push('[Some of what was sent could not be read, and the sender has been told.]');
  const speaker = first.groupName === undefined ? '' : `${first.sender.name}: `;
  const text = speaker + (pieces.join('\n\n') || '[Sent with no words.]');
  return {
    message: { text, attachments: attachments.length > 0 ? attachments : undefined, untrusted: by.untrusted },
    problems: [...problems],
  };
}
