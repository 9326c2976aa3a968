// What may be attached. It is apart from the schemas, which the window does not load to start.
import type { Attachment } from './attachment.ts';

/** What every provider that takes files at all takes. */
export const ATTACHABLE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'];
export const MAX_ATTACHMENTS = 10;
/** For one message's files together. It is Anthropic's limit for one image, the lowest of the providers'. */
export const MAX_ATTACHED_BYTES = 5 * 1024 * 1024;
export const ATTACHED_TOO_MUCH = 'the files of one message can be at most 5 MiB together';

export const attachedBytes = (files: readonly Attachment[]) =>
  files.reduce((sum, { base64 }) => sum + Math.floor(base64.replace(/==?$/, '').length * 0.75), 0);

const signatures: [mediaType: string, start: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF[^]{4}WEBP/],
  ['application/pdf', /^%PDF-/],
];

/** By its first bytes, since a provider refuses a file whose stated type is not its real one. */
export function mediaTypeOf(base64: string): string | undefined {
  const start = atob(base64.slice(0, 16));
  return signatures.find(([, signature]) => signature.test(start))?.[0];
}
