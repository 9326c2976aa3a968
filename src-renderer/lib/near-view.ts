import type { Attachment } from 'svelte/attachments';

const MARGIN = '1000px 0px';

/** Tells when the element comes near the view of whatever scrolls it, and when it leaves. */
export const nearView =
  (onchange: (isNear: boolean, heightPx: number) => void): Attachment<HTMLElement> =>
  (element) => {
    const observer = new IntersectionObserver(
      (entries) =>
        entries.forEach((entry) => onchange(entry.isIntersecting, entry.boundingClientRect.height)),
      { root: element.closest('[data-scrolls]'), rootMargin: MARGIN },
    );
    observer.observe(element);
    return () => observer.disconnect();
  };
