import { untrack } from 'svelte';
import type { ApusEvent } from '../../src-main/contract/events.ts';
import { messageOf, onEvent } from '../lib/api.ts';

/**
 * An answer that follows typing. It is asked for in a pause and never twice at once, so quick keys pile up no
 * work. `input` is what `value` answers, which may be older than what is typed.
 */
export class Latest<Input, Value> {
  answer = $state.raw<{ input: Input; value: Value }>();
  error = $state<string>();
  #round = $state(0);

  constructor(
    input: () => Input,
    ask: (input: Input) => Promise<Value>,
    pauseMs: (input: Input) => number,
    refreshOn: ApusEvent['type'][] = [],
  ) {
    let asked: Promise<unknown> | undefined;
    $effect(() => onEvent(({ type }) => void (refreshOn.includes(type) && this.#round++)));
    $effect(() => {
      void this.#round;
      const wanted = input();
      let isWanted = true;
      const run = async () => {
        if (!isWanted) return;
        try {
          this.answer = { input: wanted, value: await ask(wanted) };
          this.error = undefined;
        } catch (error) {
          this.error = messageOf(error);
        }
      };
      const timer = setTimeout(
        () => (asked = (asked ?? Promise.resolve()).then(run)),
        asked ? untrack(() => pauseMs(wanted)) : 0,
      );
      return () => {
        isWanted = false;
        clearTimeout(timer);
      };
    });
  }
}
