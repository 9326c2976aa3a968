// Removes secrets from the files that are held back for them.
import { join } from 'node:path';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { Leak, LeakChoice } from '../../contract/leaks.ts';
import { decodeText, encodeLike, isBinary, withPlainLineEnds } from '../../platform/text.ts';
import { allOrNothing } from '../../workspace/all-or-nothing.ts';
import { erasingInBaseline } from '../../workspace/baselines.ts';
import { isKeyFile } from '../../workspace/key-files.ts';
import { changeFile, observe } from '../../workspace/ledger.ts';
import { locate } from '../../workspace/locate.ts';
import { isHeld } from '../../workspace/running-commands.ts';
import { MAX_KEPT_BYTES } from '../../workspace/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { findPending, type HeldFile } from '../pending.ts';
import { readEntry } from '../read-entry.ts';
import { withRepository } from '../repository.ts';
import { createDetector, shownName, withoutSecrets, type Found } from './detector.ts';
import { chosen, leaksInFiles, leaksInHistory } from './report.ts';

/** Keeps the file's encoding and line ends. Undefined if it is not text, which an edit could ruin. */
export function redactedBytes(bytes: Buffer, found: Found[]): Buffer | undefined {
  const text = decodeText(bytes);
  if (isBinary(text)) return undefined;
  const plain = found.map(({ secret }) => ({ secret: withPlainLineEnds(secret) }));
  return encodeLike(bytes, withoutSecrets(text, plain));
}

function redactFile(workspace: Workspace, path: string, found: Found[]): void {
  const refuse = (cause: string) =>
    new ApusError('invalid_input', `${shownName(path)} cannot be edited for you: ${cause}.`);
  if (found.some(({ line }) => line === 0)) throw refuse('the secret is in its name. Rename it');
  if (isHeld(workspace, path)) throw refuse('your agent is running a command. Try again when it has ended');
  const location = locate(workspace, path);
  observe(workspace, location);
  const erase = (bytes: Buffer) => redactedBytes(bytes, found);
  const write = () =>
    changeFile(workspace, location, { author: 'you' }, (current) => {
      if (!current?.bytes) throw refuse('it has gone');
      const bytes = erase(current.bytes);
      if (!bytes) throw refuse('it is not plain text. Move it out of the workspace, or add it to .gitignore');
      return bytes;
    });
  allOrNothing(workspace, () => erasingInBaseline(workspace, path, erase, write));
}

/** A file that was committed by hand with its secret is not held back, but can be redacted all the same. */
async function withCommitted(workspace: Workspace, held: HeldFile[], history: Leak[]): Promise<HeldFile[]> {
  const detector = createDetector(workspace);
  const all = [...held];
  for (const { path } of history) {
    if (isKeyFile(path) || all.some((file) => file.path === path)) continue;
    const entry = await readEntry(join(workspace.root, path), MAX_KEPT_BYTES);
    if (entry && 'bytes' in entry) all.push({ path, found: await detector.secretsIn(entry.bytes) });
  }
  return all;
}

/** Every held file is edited, or the secret would come straight back into the ledger from another. */
export function redactInFiles(workspace: Workspace, choice: LeakChoice) {
  return withRepository(workspace, async (repository) => {
    const history = await leaksInHistory(repository);
    const held = await withCommitted(workspace, (await findPending(repository)).held, history);
    const picked = chosen(leaksInFiles(held), choice);
    const fingerprints = new Set(picked.map(({ fingerprint }) => fingerprint));
    const paths: string[] = [];
    const warnings: string[] = [];
    for (const { path, found } of held) {
      const here = found.filter(({ fingerprint }) => fingerprints.has(fingerprint));
      if (here.length === 0) continue;
      try {
        redactFile(workspace, path, here);
        paths.push(shownName(path));
      } catch (error) {
        warnings.push(toFailure(error).message);
      }
    }
    if (paths.length === 0) throw new ApusError('invalid_input', warnings.join(' '));
    if (history.some(({ fingerprint }) => fingerprints.has(fingerprint)))
      warnings.push('An earlier backup still holds it. Start a fresh history to leave that behind.');
    return { secrets: [...new Set(picked.map(({ secret }) => secret))], paths, warnings };
  });
}
