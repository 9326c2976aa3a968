// A private temporary folder for copies of the source's data, which may hold keys.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeAbandoned } from '../../platform/abandoned.ts';

const PREFIX = 'apus-import-';

/** Removes what an import that was killed has left. */
export const clearScratch = () => removeAbandoned(tmpdir(), PREFIX);

export async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`));
  return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
