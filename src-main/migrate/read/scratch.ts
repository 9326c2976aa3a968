// A private temporary folder for copies of the source's data, which may hold keys.
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '../../platform/files.ts';

const remove = (folder: string) => rm(folder, { recursive: true, force: true });

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** Removes what an import that was killed has left. */
export async function clearScratch(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const pid = /^apus-import-(\d+)-\w{6}$/.exec(name)?.[1];
    if (pid && hasEnded(Number(pid))) await remove(join(tmpdir(), name)).catch(() => undefined);
  }
}

export async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), `apus-import-${process.pid}-`));
  return use(folder).finally(() => remove(folder));
}
