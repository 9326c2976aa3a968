// Pictures in the workspace, such as the agent's avatar. The window gets them as data, and never loads an address.
import { imageMeta } from 'image-meta';
import { MAX_FILE_BYTES } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import { sha256 } from '../platform/text.ts';
import { changeFile } from './ledger.ts';
import { locate } from './locate.ts';
import { MAX_KEPT_BYTES, takeSnapshot } from './snapshot.ts';
import { notFound } from './text-files.ts';
import type { Workspace } from './workspace.ts';

// In an <img>, an SVG runs no script and fetches nothing.
const mediaTypes = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['gif', 'image/gif'],
  ['webp', 'image/webp'],
  ['svg', 'image/svg+xml'],
]);

function kindOf(bytes: Buffer, name: string): string {
  try {
    const { type = '' } = imageMeta(bytes);
    if (mediaTypes.has(type)) return type;
  } catch {
    // It is of no known kind.
  }
  throw new ApusError('invalid_input', `${name} is not a PNG, JPEG, GIF, WebP or SVG picture.`);
}

export function pictureUrl(workspace: Workspace, name: string): string {
  const snapshot = takeSnapshot(locate(workspace, name));
  if (!snapshot) throw notFound(name);
  const { bytes } = snapshot;
  if (!bytes) {
    const most = Math.floor(MAX_KEPT_BYTES / 2 ** 20);
    throw new ApusError('too_large', `${name} is larger than ${most} MiB. Open it in another program.`);
  }
  return `data:${mediaTypes.get(kindOf(bytes, name))};base64,${bytes.toString('base64')}`;
}

/** It is named by its content, so it replaces no picture that an earlier IDENTITY.md points to. */
export function addAvatar(workspace: Workspace, bytes: Buffer): string {
  if (bytes.length > MAX_FILE_BYTES)
    throw new ApusError('too_large', 'That picture is larger than 2 MiB. Choose a smaller one.');
  const location = locate(workspace, `avatars/${sha256(bytes).slice(0, 12)}.${kindOf(bytes, 'That file')}`);
  changeFile(workspace, location, { author: 'you' }, () => bytes);
  return location.path;
}
