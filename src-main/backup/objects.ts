// Moves bytes in and out of git many at a time, past any filter or line-end rule.
import { createHash } from 'node:crypto';
import { pace } from '../platform/pace.ts';
import { gitBytesIn } from './git.ts';
import type { Repository } from './repository.ts';

const BATCH_BYTES = 8 * 1024 * 1024;
const HASH_STEP_BYTES = 1024 * 1024;
const MAX_READ_BYTES = 200 * 1024 * 1024;

export const asLines = (lines: Iterable<string>) => [...lines].map((line) => `${line}\n`).join('');
export const linesOf = (output: string) => output.split('\n').slice(0, -1);

/** `algorithm` is the repository's object format. */
export async function blobId(algorithm: string, bytes: Buffer): Promise<string> {
  const hash = createHash(algorithm).update(`blob ${bytes.length}\0`);
  for (let at = 0; at < bytes.length; at += HASH_STEP_BYTES) {
    hash.update(bytes.subarray(at, at + HASH_STEP_BYTES));
    await pace();
  }
  return hash.digest('hex');
}

export function blobWriter({ git }: Repository) {
  let parts: Buffer[] = [];
  let size = 0;
  async function flush(): Promise<void> {
    const input = Buffer.concat(parts);
    [parts, size] = [[], 0];
    if (input.length > 0) await git(['fast-import', '--quiet'], { input });
  }
  return {
    flush,
    add: async (bytes: Buffer): Promise<void> => {
      parts.push(Buffer.from(`blob\ndata ${bytes.length}\n`), bytes);
      if ((size += bytes.length) >= BATCH_BYTES) await flush();
    },
  };
}

/** An object that is too large to hold comes with no bytes. */
export async function* readObjects(
  { git, workspace }: Repository,
  ids: string[],
): AsyncGenerator<[id: string, bytes: Buffer | undefined]> {
  const catFile = ['--no-replace-objects', 'cat-file'];
  const sizes = linesOf(await git([...catFile, '--batch-check=%(objectsize)'], { input: asLines(ids) }));
  const waiting = ids.map((id, at) => ({ id, size: Number(sizes[at]) }));
  for (const { id, size } of waiting) if (!(size <= MAX_READ_BYTES)) yield [id, undefined];
  const readable = waiting.filter(({ size }) => size <= MAX_READ_BYTES);
  for (let from = 0, to = 0; from < readable.length; from = to) {
    for (let total = 0; to < readable.length && total < BATCH_BYTES;) total += readable[to++]?.size ?? 0;
    const batch = readable.slice(from, to);
    const input = asLines(batch.map(({ id }) => id));
    const output = await gitBytesIn(workspace.root)([...catFile, '--batch'], { input });
    let at = 0;
    for (const { id, size } of batch) {
      const start = output.indexOf('\n', at) + 1;
      yield [id, output.subarray(start, start + size)];
      at = start + size + 1;
    }
  }
}
