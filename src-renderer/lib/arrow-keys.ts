import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

const steps: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Up and Down move among the fields and buttons in the element. */
export const arrowKeys: Attachment<HTMLElement> = (element) =>
  on(element, 'keydown', (event) => {
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [...element.querySelectorAll<HTMLElement>('input, button')];
    stops[stops.findIndex((each) => each === event.target) + step]?.focus();
  });
