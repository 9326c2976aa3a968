import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { screened } from '../../context/for-tools.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import { statIfPresent } from '../../platform/files.ts';
import { maskKeepingLines } from '../../platform/masking.ts';
import { pace } from '../../platform/pace.ts';
import { decodeText, isBinary } from '../../platform/text.ts';
import { MAX_KEPT_BYTES } from '../../workspace/snapshot.ts';
import { isClutter } from '../../workspace/walk.ts';
import { reachOf, type Reach } from '../reach.ts';
import { walkFolder } from '../walk-folder.ts';
import { findTarget, readable, type Target } from './target.ts';
import { noSuchFile } from './text.ts';
import { defineTool } from './tool.ts';

const MAX_MATCHES = 100;
const MAX_SEARCH_MS = 20_000;
const MAX_PATTERN_MS = 3000;
const BATCH_CHARS = 1_000_000;

// A pattern can take for ever on one line, so it runs in a thread that can be ended.
const MATCHER = `
const { parentPort, workerData: { pattern, most } } = process.getBuiltinModule('worker_threads');
parentPort.on('message', (texts) => parentPort.postMessage(texts.map((text) => {
  const found = [];
  for (const [index, line] of text.split('\\n').entries()) {
    const at = found.length > most ? -1 : line.search(pattern);
    const from = line.length > 300 ? Math.max(0, at - 100) : 0;
    if (at >= 0) found.push(index + 1 + ': ' + line.slice(from, from + 300).toWellFormed());
  }
  return found;
})));`;

interface Text {
  target: Target;
  text: string;
}

function compiled(pattern: string): RegExp {
  try {
    return new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.includes('\\p{') ? 'iu' : 'i');
  } catch (error) {
    throw new ApusError(
      'invalid_input',
      `${toFailure(error).message}. Put \\ before a sign to match it as it is.`,
    );
  }
}

async function* filesIn(reach: Reach, start: Target): AsyncGenerator<Target, void, void> {
  if (!statIfPresent(start.real)?.isDirectory()) return yield start;
  // By the name that was asked for, which may be a link that the owner has trusted.
  const named = (path: string) => resolve(reach.cwd, start.path, relative(start.real, path));
  const enters = (path: string, { name }: { name: string }) =>
    !isClutter(name) && readable(reach, named(path)) !== undefined;
  for await (const { path, entry } of walkFolder(start.real, enters)) {
    const target = !entry.isDirectory() && !isClutter(entry.name) && readable(reach, named(path));
    if (target) yield target;
  }
}

/** Undefined for a file that is too large or cannot be read. */
function searchableText(real: string): string | undefined {
  try {
    const stats = statIfPresent(real);
    if (!stats?.isFile()) return '';
    if (stats.size > MAX_KEPT_BYTES) return undefined;
    const text = decodeText(readFileSync(real));
    return isBinary(text) ? '' : text;
  } catch {
    return undefined;
  }
}

async function matchesIn(worker: Worker, texts: Text[], stop: AbortSignal): Promise<string[][]> {
  worker.postMessage(texts.map(({ text }) => text));
  const signal = AbortSignal.any([stop, AbortSignal.timeout(MAX_PATTERN_MS)]);
  const [found] = (await once(worker, 'message', { signal }).catch(() => {
    stop.throwIfAborted();
    throw new ApusError('invalid_input', 'That pattern takes too long. Use a simpler one.');
  })) as [string[][]];
  return found;
}

export const grep = defineTool({
  kind: 'reading',
  description: 'Find lines in a file or folder by regex, ignoring case.',
  input: z.object({ pattern: z.string(), path: z.string().nullish() }),
  async run({ pattern, path }, scope) {
    const { workspace, signal } = scope;
    const reach = await reachOf(scope);
    const start = findTarget(reach, path || '.', 'read');
    if (!statIfPresent(start.real)) throw noSuchFile(start);
    const workerData = { pattern: compiled(pattern), most: MAX_MATCHES };
    const worker = new Worker(MATCHER, { eval: true, workerData, execArgv: [] });
    const lines: string[] = [];
    const notes: string[] = [];
    let batch: Text[] = [];

    async function search(): Promise<void> {
      const found = await matchesIn(worker, batch, signal);
      // Screening costs more than matching, so only a file that matches is screened, and matched again.
      for (const { target, text } of batch.filter((_, at) => found[at]?.length)) {
        if (lines.length > MAX_MATCHES) break;
        const shown = { target, text: maskKeepingLines(screened(workspace, target.real, text)) };
        const [matches = []] = await matchesIn(worker, [shown], signal);
        lines.push(...matches.map((match) => `${target.path}:${match}`));
      }
      batch = [];
    }

    try {
      await once(worker, 'online');
      const startedAt = performance.now();
      let [chars, skipped] = [0, 0];
      for await (const target of filesIn(reach, start)) {
        const text = searchableText(target.real);
        if (text === undefined) skipped++;
        if (text) batch.push({ target, text });
        if ((chars += text?.length ?? 0) > BATCH_CHARS) await search().then(() => (chars = 0));
        if (lines.length > MAX_MATCHES) break;
        await pace();
        signal.throwIfAborted();
        if (performance.now() - startedAt < MAX_SEARCH_MS) continue;
        notes.push(`[Out of time at ${target.path}. Search a smaller folder for the rest.]`);
        break;
      }
      await search();
      if (skipped > 0) notes.push(`[Files too large or unreadable, and not searched: ${skipped}.]`);
    } finally {
      void worker.terminate();
    }
    if (lines.length > MAX_MATCHES) notes.push('[There are more. Narrow the pattern or the path.]');
    return [lines.slice(0, MAX_MATCHES).join('\n') || 'No matches.', ...notes].join('\n');
  },
});
