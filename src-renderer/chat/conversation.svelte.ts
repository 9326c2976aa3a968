import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { Attachment } from '../../src-main/contract/attachment.ts';
import type { Turn } from '../../src-main/contract/chat.ts';
import type { ApusEvent } from '../../src-main/contract/events.ts';
import { call, failedWith, messageOf } from '../lib/api.ts';
import { Remembered } from '../lib/remembered.svelte.ts';

const OVER = 2;
const TURNS_IN_BLOCK = 4;
const SEEKING_PAGE = 500;
const stageOf = ({ status }: Turn) => (status === 'queued' ? 0 : status === 'running' ? 1 : OVER);

/** One conversation's turns, kept current by events, and the message being written in it. */
export class Conversation {
  turns = $state<Turn[]>([]);
  hasEarlier = $state(false);
  loaded = $state(false);
  loadError = $state<string>();
  sendError = $state<string>();
  /** The message was refused until the owner has reviewed a change. */
  needsReview = $state(false);
  /** The files that go with the draft. */
  attachments = $state.raw<Attachment[]>([]);
  readonly draft: Remembered<string>;
  /** A message on its way. It stays in the draft until its turn exists, so no failure can lose it. */
  #unconfirmed = $state.raw<{ turnId: string; text: string; attachments: Attachment[] }>();
  /** Blocks are counted from here, so that adding earlier turns moves none to another block. */
  #earlierCount = 0;
  /** The files of messages that have no answer yet, in case one is cancelled. */
  readonly #sentFiles = new SvelteMap<string, Attachment[]>();
  readonly #address: { agentId: string | undefined; sessionKey: string };

  constructor(agentId: string | undefined, workspace: string, sessionKey: string) {
    this.#address = { agentId, sessionKey };
    this.draft = new Remembered([workspace, 'message', sessionKey], '');
  }

  // Not `$derived`, which would stop updating once the screen that first opened this conversation is gone.
  get busy(): boolean {
    return this.sending || this.turns.some((turn) => stageOf(turn) < OVER);
  }

  get sending(): boolean {
    return this.#unconfirmed !== undefined;
  }

  get blocks(): [number, Turn[]][] {
    return [
      ...Map.groupBy(this.turns, (_, index) => Math.floor((index - this.#earlierCount) / TURNS_IN_BLOCK)),
    ];
  }

  clear(): void {
    this.turns = [];
    this.hasEarlier = false;
  }

  /** Events can overtake the answer, so it never takes a turn back, nor away if one has told of it since. */
  async load(): Promise<void> {
    const known = new SvelteSet(this.turns.map(({ id }) => id));
    const arrived = () => this.turns.filter(({ id }) => !known.has(id));
    try {
      const page = await call('sessions.get', this.#address);
      const overlap = this.turns.findIndex(({ id }) => id === page.turns[0]?.id);
      const earlier = this.turns.slice(0, Math.max(overlap, 0));
      const stored = page.turns.map((turn) => {
        const heard = this.#find(turn.id);
        return heard && stageOf(heard) >= stageOf(turn) ? heard : turn;
      });
      const newer = arrived().filter((turn) => !stored.includes(turn) && !earlier.includes(turn));
      if (earlier.length === 0) this.hasEarlier = page.hasEarlier;
      this.turns = [...earlier, ...stored, ...newer];
      this.loadError = undefined;
    } catch (error) {
      // A conversation does not exist until its first message, nor once it is deleted.
      const isAbsent = failedWith(error, 'not_found');
      if (isAbsent) this.turns = arrived();
      this.loadError = isAbsent ? undefined : messageOf(error);
    }
    this.loaded = true;
  }

  /** Loads as far back as that turn. */
  async reach(turnId: string): Promise<void> {
    await this.load();
    while (this.hasEarlier && !this.#find(turnId)) await this.loadEarlier(SEEKING_PAGE);
  }

  async loadEarlier(limit?: number): Promise<void> {
    const before = this.turns[0]?.id;
    const page = await call('sessions.get', { ...this.#address, before, limit });
    if (this.turns[0]?.id !== before) return;
    this.#earlierCount += page.turns.length;
    this.turns = [...page.turns, ...this.turns];
    this.hasEarlier = page.hasEarlier;
  }

  async sendAgain({ id, text }: Turn): Promise<void> {
    await this.send(text, [], id);
  }

  async send(text: string, attachments = this.attachments, retryOf?: string): Promise<void> {
    if (this.sending) return;
    const turnId = crypto.randomUUID();
    this.#unconfirmed = { turnId, text: retryOf ? '' : text, attachments };
    this.sendError = undefined;
    this.needsReview = false;
    this.#sentFiles.set(turnId, attachments);
    try {
      this.#put(
        await call('chat.send', {
          ...this.#address,
          text,
          attachments,
          turnId,
          retryOf,
          attendant: 'window',
        }),
      );
    } catch (error) {
      await this.load();
      // A turn that began explains its own end.
      const turn = this.#find(turnId);
      if (turn) this.#put(turn);
      else this.sendError = messageOf(error);
      this.needsReview = failedWith(error, 'needs_review');
    }
    this.#sentFiles.delete(turnId);
    if (this.#unconfirmed?.turnId === turnId) this.#unconfirmed = undefined;
  }

  /** Its words and files go back to the draft, so that they can be changed. */
  async cancel({ id, text }: Turn): Promise<void> {
    const files = this.#sentFiles.get(id) ?? [];
    try {
      await call('chat.cancel', { ...this.#address, turnId: id });
      this.attachments = [...files, ...this.attachments];
      this.draft.value = [text, this.draft.value].filter(Boolean).join('\n\n');
    } catch (error) {
      this.sendError = messageOf(error);
    }
  }

  async stop(): Promise<void> {
    try {
      await call('chat.stop', this.#address);
    } catch (error) {
      this.sendError = messageOf(error);
    }
  }

  hear(event: ApusEvent): void {
    if (event.type === 'gateway.changed' && this.busy) void this.load();
    if (event.type !== 'turn.updated' && event.type !== 'turn.delta') return;
    if (event.agentId !== this.#address.agentId || event.sessionKey !== this.#address.sessionKey) return;
    if (event.type === 'turn.updated') this.#put(event.turn);
    else this.#append(event.turnId, event.text);
  }

  #find(turnId: string): Turn | undefined {
    return this.turns.findLast(({ id }) => id === turnId);
  }

  #put(turn: Turn): void {
    const index = this.turns.findLastIndex(({ id }) => id === turn.id);
    if (turn.status === 'cancelled') this.turns = this.turns.filter(({ id }) => id !== turn.id);
    else if (index < 0) this.turns.push(turn);
    // The answer to a send can overtake the turn's last events, which must not set it running again.
    else if (stageOf(turn) >= stageOf(this.turns[index] ?? turn)) this.turns[index] = turn;

    if (this.#unconfirmed?.turnId !== turn.id) return;
    const { text, attachments } = this.#unconfirmed;
    this.attachments = this.attachments.filter((file) => !attachments.includes(file));
    this.#unconfirmed = undefined;
    if (this.draft.value.startsWith(text)) this.draft.value = this.draft.value.slice(text.length);
  }

  #append(turnId: string, text: string): void {
    const turn = this.#find(turnId);
    if (turn?.status !== 'running') return;
    const last = turn.parts.at(-1);
    if (last?.type === 'text') last.text += text;
    else turn.parts.push({ type: 'text', text });
  }
}
