// Unpacks an archive from anywhere. Only files and folders are made, so no write can pass through a link.
import * as fs from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { entries, type ReadEntry } from 'tar';
import type { SkippedFile } from '../../contract/backup.ts';
import { ApusError } from '../../contract/error.ts';
import { errorCode, explained, statIfPresent } from '../../platform/files.ts';
import { pace } from '../../platform/pace.ts';
import { isInside, realPath, relativeWithSlashes } from '../../platform/paths.ts';
import { sizeLimit } from './format.ts';

const SMALL_BYTES = 256 * 1024;

export interface Link {
  file: string;
  target: string;
}

/** Undefined if the name could lead out of the folder. */
function namesIn(path: string): string[] | undefined {
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  const leadsOut =
    /^([/\\]|[a-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)/i.test(path) || (sep === '\\' && /[:\\]/.test(path));
  return leadsOut ? undefined : names;
}

const isMacClutter = (name: string) => name.startsWith('._') || name === '__MACOSX' || name === '.DS_Store';

async function writeEntry(entry: ReadEntry, file: string): Promise<void> {
  const mode = (entry.mode ?? 0) & 0o100 ? 0o755 : 0o644;
  if (entry.size <= SMALL_BYTES) fs.writeFileSync(file, await entry.bytes(), { mode });
  else await writeFile(file, entry.body, { mode });
}

/** Gives the links, which are not made yet. */
export async function unpack(archive: string, folder: string, leftOut: SkippedFile[]): Promise<Link[]> {
  const count = sizeLimit('That archive');
  const links: Link[] = [];
  try {
    for await (const entry of entries(fs.createReadStream(archive), {
      strict: true,
      maxDecompressionRatio: Infinity,
    })) {
      await pace();
      count(entry.size);
      const names = namesIn(entry.path);
      if (!names) {
        const name = JSON.stringify(entry.path.slice(0, 200));
        throw new ApusError(
          'forbidden',
          `That archive would write outside the workspace, at ${name}. Nothing was restored.`,
        );
      }
      if (names.some(isMacClutter)) continue;
      const file = join(folder, ...names);
      fs.mkdirSync(entry.type === 'Directory' ? file : dirname(file), { recursive: true });
      const twinNames = entry.type === 'Link' ? namesIn(entry.linkpath ?? '') : undefined;
      const twin = twinNames && join(folder, ...twinNames);
      if (['File', 'OldFile', 'ContiguousFile'].includes(entry.type)) await writeEntry(entry, file);
      else if (entry.type === 'SymbolicLink') links.push({ file, target: entry.linkpath ?? '' });
      else if (twin && statIfPresent(twin)?.isFile()) {
        count(fs.statSync(twin).size);
        await fs.promises.copyFile(twin, file);
      } else if (entry.type !== 'Directory')
        leftOut.push({ path: names.join('/'), reason: 'It is not a file of the archive’s own.' });
    }
    return links;
  } catch (error) {
    if (error instanceof ApusError || (error as NodeJS.ErrnoException).syscall)
      explained('unpack', archive, () => {
        throw error;
      });
    const cause =
      errorCode(error) === 'TAR_BAD_ARCHIVE' ? 'is not a whole .tar.gz archive' : 'is damaged or cut short';
    throw new ApusError('invalid_input', `${archive} ${cause}. Nothing was restored.`);
  }
}

/** Makes the links that stay inside the workspace, wherever it is moved to. Call it after every other write. */
export function makeLinks(root: string, links: Link[], leftOut: SkippedFile[]): void {
  const isGit = (path: string) => /(^|\/)\.git(\/|$)/i.test(relativeWithSlashes(root, path));
  for (const { file, target } of links.filter(({ file }) => isInside(root, file) && !isGit(file))) {
    const note = (reason: string) => leftOut.push({ path: relativeWithSlashes(root, file), reason });
    const leadsTo = resolve(dirname(file), target);
    if (
      isAbsolute(target) ||
      !isInside(root, leadsTo) ||
      isGit(leadsTo) ||
      realPath(dirname(file)) !== dirname(file)
    ) {
      note('It is a link to something outside the workspace.');
      continue;
    }
    try {
      // Spelt anew, because ".." after another link can lead anywhere.
      fs.symlinkSync(relativeWithSlashes(dirname(file), leadsTo) || '.', file);
    } catch {
      note('It is a link, which could not be made here.');
    }
  }
}
