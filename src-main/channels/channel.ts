// All that a messaging service has to provide. Who may talk, queues, retries and turns are the same for every one.
import type { Bot, ChannelName } from '../contract/channels.ts';
import { ApusError } from '../contract/error.ts';

/** A person's direct chat has that person's id. */
export interface Address {
  channel: ChannelName;
  chat: string;
  topic?: number;
}

export interface IncomingFile {
  id: string;
  name: string;
  bytes?: number;
  isPhoto: boolean;
}

export interface Incoming {
  /** The same if the service sends it again. */
  id: string;
  /** What a reply refers to. */
  messageId: string;
  address: Address;
  /** Set in a group. */
  groupName?: string;
  sender: { id: string; name: string };
  sentAtMs: number;
  text: string;
  command?: 'start' | 'help' | 'new' | 'stop';
  /** It is direct, mentions the bot or replies to it. */
  isAddressed: boolean;
  forwardedFrom?: string;
  /** What it replies to. `isForeign`: neither the sender nor the bot wrote that. */
  quoted?: { text: string; isForeign: boolean };
  album?: string;
  /** The service cut a long text here, and the rest may follow. */
  mayBeCut?: boolean;
  file?: IncomingFile;
  /** What it holds that cannot be taken in: "voice messages". */
  unreadable?: string;
}

export type Heard =
  | { type: 'message'; message: Incoming }
  | {
      type: 'press';
      address: Address;
      senderId: string;
      data: string;
      /** Shows the outcome to whoever pressed. `isSettled` takes the buttons away. It never rejects. */
      respond: (outcome: string, isSettled: boolean) => Promise<void>;
    }
  | { type: 'added'; address: Address; groupName: string; senderId: string }
  | { type: 'removed'; address: Address }
  | { type: 'moved'; address: Address; to: string };

export interface Outgoing {
  address: Address;
  markdown: string;
  replyTo?: string;
  buttons?: { label: string; data: string }[];
}

export interface Channel {
  identify(signal: AbortSignal): Promise<Bot>;
  /** Makes the service hold its messages for `listen`, wherever they went before. */
  claim(signal: AbortSignal): Promise<void>;
  /** Ends only by rejecting. A batch is confirmed to the service once `hear` has returned. */
  listen(hear: (batch: Heard[]) => Promise<void>, signal: AbortSignal): Promise<never>;
  /** One function for each message that it takes. The same input always gives the same parts. */
  parts(outgoing: Outgoing): Promise<((signal: AbortSignal) => Promise<void>)[]>;
  download(file: IncomingFile, signal: AbortSignal): Promise<Buffer>;
  /** Shows the sign until the returned function is called. */
  showTyping(address: Address): () => void;
}

/**
 * `later`: the network, the service or its flood limit. `token`: nothing works until the owner mends it.
 * `rival`: another program takes the messages. `closed`: that chat cannot be written to. `refused`: this message cannot be.
 */
export type Trouble = 'later' | 'token' | 'rival' | 'closed' | 'refused';

/** Its message never holds the token. */
export class ChannelError extends ApusError {
  readonly trouble: Trouble;
  readonly advice: { waitMs?: number; movedTo?: string; isTopicGone?: boolean };

  constructor(trouble: Trouble, message: string, advice: ChannelError['advice'] = {}) {
    super(trouble === 'token' ? 'unauthorized' : 'remote_failed', message);
    this.trouble = trouble;
    this.advice = advice;
  }
}

export const retryDelayMs = (failures: number) => Math.min(500 * 2 ** failures, 60_000);
