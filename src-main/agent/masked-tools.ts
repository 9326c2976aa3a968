// Keys and tools. A result is masked, and a mask that is written back to its own file is the key again.
// It is never the key anywhere else, so the model cannot move a key to where it could read or send it.
import { ApusError, toFailure } from '../contract/error.ts';
import { findKeys, mapTexts, maskFields, maskKeys, maskOf, MASKS } from '../platform/masking.ts';
import type { Approve } from './approvals.ts';
import type { Loop } from './loop.ts';
import { reachOf } from './reach.ts';
import { findTarget } from './tools/target.ts';
import { readTarget } from './tools/text.ts';
import type { ToolScope } from './tools/tool.ts';

const holdsMask = (input: unknown) => JSON.stringify(input ?? '').search(MASKS) >= 0;

async function withKeysOfFile(scope: ToolScope, input: object, path: string): Promise<object> {
  const content = readTarget(scope, findTarget(await reachOf(scope), path, 'write'))?.content ?? '';
  const keys = new Set(findKeys(content).map(({ start, end }) => content.slice(start, end)));
  const byMask = Map.groupBy(keys, maskOf);
  function keyOf(mask: string): string {
    const [key, other] = byMask.get(mask) ?? [];
    if (other || (!key && content !== '' && !content.includes(mask)))
      throw new ApusError(
        'conflict',
        `Not saved: ${mask} does not stand for one key of ${path}. Edit round its keys; only your owner can put a new one in.`,
      );
    return key ?? mask;
  }
  return { ...mapTexts(input, (text) => text.replace(MASKS, keyOf)), path };
}

function inputToRun(scope: ToolScope, name: string, input: unknown): unknown {
  if (name === 'memory_save' || name === 'spawn') return maskFields(input);
  if (!holdsMask(input)) return input;
  if (name === 'exec') {
    const why = 'a command would get the mark and not the key, and could overwrite the key with it';
    throw new ApusError('invalid_input', `Not run: ${why}. Use edit or write, which keep a file's keys.`);
  }
  if (name === 'web_fetch')
    throw new ApusError('invalid_input', 'Not opened: that address holds a hidden key.');
  const path = input instanceof Object && 'path' in input && input.path;
  const isWrite = name === 'write' || name === 'edit';
  return isWrite && typeof path === 'string' ? withKeysOfFile(scope, input as object, path) : input;
}

export function maskingTools(scope: ToolScope, runTool: Loop['runTool']): Loop['runTool'] {
  return async (call) => {
    try {
      const input = await inputToRun(scope, call.name, call.input);
      const result = await runTool({ ...call, input });
      const isMarkWritten = call.name === 'write' && result.status !== 'failed' && holdsMask(input);
      const note = isMarkWritten ? ' It holds the mark, not the key: your owner must put the key in.' : '';
      return { ...result, output: maskKeys(result.output) + note };
    } catch (error) {
      return { status: 'failed', output: maskKeys(toFailure(error).message) };
    }
  };
}

/** What the owner reads must be what runs, so a question cannot be masked. It is not asked. */
export const refusingKeys =
  (approve: Approve): Approve =>
  (request) =>
    findKeys(`${request.question}\n${request.detail}`).length === 0
      ? approve(request)
      : Promise.reject(
          new ApusError(
            'forbidden',
            'Not done: it needs approval and holds a key, which is never shown. Leave the key out.',
          ),
        );
