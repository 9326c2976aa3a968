import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import { errorCode } from '../platform/files.ts';
import { pace } from '../platform/pace.ts';
import { listingInSteps } from '../workspace/listing.ts';
import { inSlices } from '../workspace/slices.ts';

const PACE_ENTRIES = 100;

/** A folder that cannot be entered by its path must not stop every search and command. */
const CLOSED = ['EACCES', 'EPERM', 'ELOOP', 'ENOENT', 'ENAMETOOLONG', 'ENOTCONN', 'ESTALE'];

function unlessClosed(error: unknown): undefined {
  if (!CLOSED.includes(errorCode(error) ?? '')) throw error;
}

/** Everything below a folder, by name, following no link. `enters` says which folders to go into. */
export async function* walkFolder(
  folder: string,
  enters: (path: string, entry: Dirent) => boolean = () => true,
): AsyncGenerator<{ path: string; entry: Dirent }> {
  const listing = await inSlices(listingInSteps(folder)).catch(unlessClosed);
  for (const [at, entry] of listing?.entries.entries() ?? []) {
    if (at % PACE_ENTRIES === 0) await pace();
    const path = `${folder}${folder.endsWith(sep) ? '' : sep}${entry.name}`;
    yield { path, entry };
    if (entry.isDirectory() && enters(path, entry)) yield* walkFolder(path, enters);
  }
}
