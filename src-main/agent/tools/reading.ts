import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { mediaTypeOf } from '../../contract/attachment.ts';
import { ApusError } from '../../contract/error.ts';
import { explained, statIfPresent } from '../../platform/files.ts';
import { isClutter } from '../../workspace/walk.ts';
import { isForeign } from '../../workspace/workspace.ts';
import { reachOf } from '../reach.ts';
import { findTarget, type Target } from './target.ts';
import { noSuchFile, readTarget, show } from './text.ts';
import { defineTool, pageNumber } from './tool.ts';

const MAX_LISTED = 500;

function isMedia({ path, real }: Target): boolean {
  return explained('read', path, () => {
    if (!statIfPresent(real)?.isFile()) return false;
    const start = Buffer.alloc(12);
    const file = openSync(real, 'r');
    try {
      readSync(file, start);
    } finally {
      closeSync(file);
    }
    return mediaTypeOf(start.toString('base64')) !== undefined;
  });
}

export const read = defineTool({
  kind: 'reading',
  description: 'Read a text file, picture or PDF.',
  input: z.object({ path: z.string(), fromLine: z.number().nullish(), page: z.number().nullish() }),
  async run({ path, fromLine, page }, scope) {
    const target = findTarget(await reachOf(scope), path, 'read');
    if (isMedia(target)) return (await import('./read-media.ts')).readMedia(target, pageNumber(page), scope);
    const file = readTarget(scope, target);
    if (!file) throw noSuchFile(target);
    return show(scope, target, file, Math.floor(fromLine ?? 1));
  },
});

export const list = defineTool({
  kind: 'reading',
  description: 'List a folder.',
  input: z.object({ path: z.string().nullish() }),
  async run({ path }, scope) {
    const reach = await reachOf(scope);
    const name = path || '.';
    const { real, location } = findTarget(reach, name, 'read');
    if (!statIfPresent(real)?.isDirectory()) throw new ApusError('not_found', `There is no folder ${name}.`);
    const isWithheld = (file: string) =>
      reach.isPrivate(file) || (location && isForeign(scope.workspace, file));
    const names = explained('read', name, () => readdirSync(real, { withFileTypes: true }))
      .filter((entry) => !isClutter(entry.name) && !isWithheld(join(real, entry.name)))
      .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
      .sort();
    if (names.length <= MAX_LISTED) return names.join('\n') || '(empty)';
    const half = MAX_LISTED / 2;
    return [...names.slice(0, half), `[${names.length - MAX_LISTED} more]`, ...names.slice(-half)].join('\n');
  },
});
