import type { RitualAnswers } from '../../src-main/contract/agents.ts';
import type { Turn } from '../../src-main/contract/chat.ts';
import { isRitualTool, RITUAL_REASON, validAnswers } from '../../src-main/contract/ritual.ts';
import { call, failedWith } from '../lib/api.ts';
import { Remembered } from '../lib/remembered.svelte.ts';
import { agent } from '../state/agent.svelte.ts';
import { aside } from './aside.svelte.ts';

interface Saved {
  sessionKey: string;
  answers: RitualAnswers;
  /** The agent's calls that are in `answers` already, so that none undoes a later correction. */
  heard: string[];
  /** The turn whose proposal holds just these answers. */
  proposedIn?: string;
  isForm: boolean;
}

/** The first meeting's answers, from the chat and the form alike. They outlive the window. */
export class Meeting {
  readonly #stored = new Remembered<Saved | undefined>([agent.workspace, 'meeting'], undefined);
  readonly #agentId = agent.id;
  #isOver = false;
  readonly now: Saved = $state(
    this.#stored.value ?? {
      sessionKey: crypto.randomUUID(),
      answers: { name: '', vibe: '', emoji: '🐦', userName: '', timezone: agent.status?.timezone ?? 'UTC' },
      heard: [],
      isForm: false,
    },
  );

  constructor() {
    $effect(() => {
      const now = $state.snapshot(this.now);
      if (!this.#isOver) this.#stored.value = now;
    });
  }

  get isComplete(): boolean {
    return Object.values(this.now.answers).every((answer) => answer.trim());
  }

  hear(turns: Turn[]): void {
    for (const turn of turns) {
      turn.parts.forEach((part, at) => {
        if (part.type !== 'tool' || !isRitualTool(part.name) || part.status === 'running') return;
        const place = `${turn.id} ${at}`;
        if (this.now.heard.includes(place)) return;
        this.now.heard.push(place);
        Object.assign(this.now.answers, validAnswers(part.input));
        this.now.proposedIn = part.status === 'proposed' ? turn.id : undefined;
      });
    }
  }

  /** The agent's own proposal is approved if it still stands. Otherwise the same answers are written as the owner's. */
  confirm = () =>
    this.#end(async (agentId) => {
      const { proposals } = await call('review.list', { agentId });
      const own = proposals.find(
        ({ turnId, reason }) => turnId === this.now.proposedIn && reason === RITUAL_REASON,
      );
      try {
        if (own) return await call('review.decide', { agentId, id: own.id, approve: true });
      } catch (error) {
        if (!failedWith(error, 'conflict')) throw error;
      }
      return call('ritual.complete', { agentId, ...this.now.answers });
    });

  skip = () => this.#end((agentId) => call('ritual.skip', { agentId }));

  async #end(write: (agentId: string | undefined) => Promise<unknown>): Promise<void> {
    const agentId = this.#agentId;
    const { sessionKey } = this.now;
    aside.isEnding = true;
    await write(agentId).finally(() => (aside.isEnding = false));
    if (agent.all.length < 2) aside.page = 'finish';
    this.#isOver = true;
    this.#stored.value = undefined;
    await Promise.all([
      agent.refresh(),
      // With the form alone, there is no conversation to name.
      call('sessions.rename', { agentId, sessionKey, title: 'First meeting' }).catch(() => undefined),
    ]);
  }
}
