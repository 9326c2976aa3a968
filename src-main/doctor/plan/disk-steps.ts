// Permissions, and small files that lie in no workspace.
import { chmodSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { ApusError } from '../../contract/error.ts';
import { explained, ifPresent, replaceFile, syncFolder } from '../../platform/files.ts';
import { findKeys } from '../../platform/masking.ts';
import { makePrivateFolder } from '../../platform/paths.ts';
import { decodeText, sha256 } from '../../platform/text.ts';
import { takeSnapshot } from '../../workspace/snapshot.ts';
import { absentFolders, removeEmptyFolders } from './folders.ts';
import { changedSince, described, maskedDiff, notKept, type Step, type StepKind } from './step.ts';

export const modeOf = (path: string) => ifPresent(() => statSync(path).mode & 0o7777);

function changeMode(path: string, mode: number): void {
  explained('change the permissions of', path, () => chmodSync(path, mode));
  if (modeOf(path) !== mode)
    throw new ApusError('file_failed', `The disk that holds ${path} has no permissions.`);
}

const modeKind: StepKind<{ path: string; before: number; after: number }> = {
  name: 'mode',
  undo({ path, before, after }) {
    const now = modeOf(path);
    if (now === after) changeMode(path, before);
    else if (now !== undefined && now !== before) throw changedSince(path);
  },
};

export function setMode(path: string, after: number): Step {
  return {
    preview: () => [described(path, `Permissions ${modeOf(path)?.toString(8)} become ${after.toString(8)}.`)],
    apply(run) {
      const before = modeOf(path);
      if (before === undefined || before === after) return;
      run.note(modeKind, { path, before, after });
      changeMode(path, after);
    },
  };
}

const snapshotOf = (path: string) => takeSnapshot({ path, real: path });

function put(path: string, bytes: Buffer | null, mode: number): void {
  explained('save', path, () => {
    if (bytes) makePrivateFolder(dirname(path));
    if (bytes) return replaceFile(path, bytes, { newMode: mode });
    rmSync(path);
    return syncFolder(dirname(path));
  });
}

interface FileNote {
  path: string;
  before?: { base64: string; mode: number; modifiedMs: number };
  after?: string;
  folders: string[];
}

const fileKind: StepKind<FileNote> = {
  name: 'outside-file',
  undo({ path, before, after, folders }) {
    const bytes = before ? Buffer.from(before.base64, 'base64') : null;
    const now = snapshotOf(path)?.hash;
    if (now !== (bytes ? sha256(bytes) : undefined)) {
      if (now !== after) throw changedSince(path);
      put(path, bytes, before?.mode ?? 0o600);
      if (before) utimesSync(path, new Date(), before.modifiedMs / 1000);
    }
    removeEmptyFolders(folders);
  },
};

/** Null deletes it. `base` is the SHA-256 of the file that this was planned on; absent, there is none yet. */
export function outsideFile(
  path: string,
  bytes: Buffer | null,
  { base, mode = 0o600 }: { base?: string; mode?: number } = {},
): Step {
  return {
    preview: () => [maskedDiff(path, snapshotOf(path)?.bytes, bytes)],
    apply(run) {
      const [now, after] = [snapshotOf(path), bytes ? sha256(bytes) : undefined];
      if (now?.hash === after) return;
      if (now?.hash !== base) throw changedSince(path);
      if (now && (!now.bytes || findKeys(decodeText(now.bytes)).length > 0)) {
        const cause = now.bytes ? 'holds a key' : 'is too large';
        throw new ApusError('forbidden', `${path} ${cause}, so Apus can keep no copy, and left it alone.`);
      }
      const before = now?.bytes && {
        base64: now.bytes.toString('base64'),
        mode: now.mode ?? mode,
        modifiedMs: statSync(path).mtimeMs,
      };
      run.note(fileKind, { path, before, after, folders: absentFolders([dirname(path)]) });
      put(path, bytes, mode);
      if (snapshotOf(path)?.hash !== after) throw notKept(path);
    },
  };
}

export const diskKinds = [modeKind, fileKind];
