// A file is replaced before the record of that is committed. Killed in between, a save would pass for an outside
// edit: the owner's would raise an alarm, and the agent's would lose its flag. So its writer is noted first, in a
// file that lasts as long as the transaction. It is not flushed: after a power cut, the alarm is the safe side.
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ifPresent, temporaryBeside } from '../platform/files.ts';
import { makePrivateFolder } from '../platform/paths.ts';
import { onFailure } from './all-or-nothing.ts';
import type { Writer } from './records.ts';
import type { Workspace } from './workspace.ts';

const folderOf = ({ paths, id }: Workspace) => join(dirname(paths.database), 'saving', String(id));
const nameOf = (path: string, hash: string | undefined) => `${JSON.stringify([path, hash])}\t`;

let current: string | undefined;

/** Call it within `allOrNothing`, before the file is touched. No `hash`: the file is to be deleted. */
export function noteIntent(workspace: Workspace, path: string, hash: string | undefined, by: Writer): void {
  if (!current) {
    makePrivateFolder(folderOf(workspace));
    const file = (current = temporaryBeside(join(folderOf(workspace), 'intents')));
    onFailure({
      finish() {
        current = undefined;
        rmSync(file, { force: true });
      },
    });
  }
  appendFileSync(current, `${nameOf(path, hash)}${JSON.stringify(by)}\n`, { mode: 0o600 });
}

/** Those of transactions that were cut off, and of any that is under way. */
export function intentFiles(workspace: Workspace): string[] {
  const folder = folderOf(workspace);
  return (ifPresent(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

/** Who was about to make this very change when their process ended. */
export function intendedBy(workspace: Workspace, path: string, hash: string | undefined): Writer | undefined {
  const name = nameOf(path, hash);
  const line = intentFiles(workspace)
    .flatMap((file) => ifPresent(() => readFileSync(file, 'utf8').split('\n').slice(0, -1)) ?? [])
    .find((each) => each.startsWith(name));
  return line === undefined ? undefined : (JSON.parse(line.slice(name.length)) as Writer);
}
