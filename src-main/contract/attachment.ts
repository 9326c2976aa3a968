import * as z from 'zod';
import {
  ATTACHED_TOO_MUCH,
  attachedBytes,
  MAX_ATTACHED_BYTES,
  MAX_ATTACHMENTS,
  mediaTypeOf,
} from './attachment-limits.ts';

export * from './attachment-limits.ts';

/** An image or document that goes to the model with a message or a tool's result. */
export const attachment = z.object({ name: z.string().max(255), mediaType: z.string(), base64: z.base64() });
export type Attachment = z.infer<typeof attachment>;

/** As a stored turn names it; `sessions.attachment` gives the bytes. */
export const attachmentName = z.object({ name: z.string(), mediaType: z.string(), hash: z.string() });
export type AttachmentName = z.infer<typeof attachmentName>;

export const messageAttachments = z
  .array(
    attachment.transform((file, context) => {
      const mediaType = mediaTypeOf(file.base64);
      if (mediaType) return { ...file, mediaType };
      context.addIssue(`${file.name} is not a PNG, JPEG, GIF, WebP or PDF file`);
      return z.NEVER;
    }),
  )
  .max(MAX_ATTACHMENTS, `a message can have at most ${MAX_ATTACHMENTS} files`)
  .refine((files) => attachedBytes(files) <= MAX_ATTACHED_BYTES, ATTACHED_TOO_MUCH);
