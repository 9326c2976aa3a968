import { ATTACHED_TOO_MUCH, MAX_ATTACHED_BYTES } from '../../src-main/contract/attachment-limits.ts';
import type { Attachment } from '../../src-main/contract/attachment.ts';

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error(`${file.name} could not be read`));
    reader.readAsDataURL(file);
  });
}

/** Adds all of the files, or throws the reason that they cannot go in one message. */
export async function withFiles(attached: Attachment[], files: File[]): Promise<Attachment[]> {
  if (files.some(({ size }) => size > MAX_ATTACHED_BYTES)) throw new Error(ATTACHED_TOO_MUCH);
  const read = async (file: File) => ({
    name: file.name,
    mediaType: file.type,
    base64: await base64Of(file),
  });
  // Its schema library is too heavy to load with the window.
  const { messageAttachments } = await import('../../src-main/contract/attachment.ts');
  const result = messageAttachments.safeParse([...attached, ...(await Promise.all(files.map(read)))]);
  if (!result.success) throw new Error(result.error.issues[0]?.message);
  return result.data;
}
