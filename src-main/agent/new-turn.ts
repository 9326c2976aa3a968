import { randomUUID } from 'node:crypto';
import type { Attachment } from '../contract/attachment.ts';
import { localTime } from '../platform/clock.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { StoredTurn } from './transcript.ts';

export interface Message {
  text: string;
  attachments?: Attachment[];
  /** Some of it is not the sender's own words, such as a forwarded message. */
  untrusted?: boolean;
  turnId?: string;
  replaces?: string;
  /** When it arrived, if it has had to wait. */
  at?: string;
}

export function newTurn({ agent }: Workspace, message: Message): StoredTurn {
  const at = new Date(message.at ?? Date.now());
  const { weekday, date, time, zone } = localTime(at, agent.settings.userTimezone);
  return {
    id: message.turnId ?? randomUUID(),
    at: at.toISOString(),
    stamp: `${weekday} ${date} ${time}, ${zone}`,
    text: maskKeys(message.text.toWellFormed()),
    attachments: message.attachments,
    untrusted: message.untrusted,
    replaces: message.replaces,
    status: 'running',
    steps: [],
    model: agent.model ?? '',
    usage: { inputTokens: 0, outputTokens: 0 },
  };
}
