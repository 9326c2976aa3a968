import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent } from '../platform/files.ts';
import { decodeText, sha256 } from '../platform/text.ts';
import { finding, withFix, type Check, type Diagnosis } from './check.ts';
import { baseFolder } from './folder-check.ts';
import { readAttestation, readSetUpFile } from './legacy-files.ts';
import { outsideFile } from './plan/disk-steps.ts';
import { putRows } from './plan/row-step.ts';
import { workspaceFiles } from './plan/workspace-step.ts';

interface Source {
  path: string;
  read: typeof readAttestation;
  key: string;
  folder?: string;
  /** It lies in a workspace that is in use, so it goes by way of the ledger. */
  isInUse?: boolean;
}

const MAX_BYTES = 64 * 1024;
const HASHED = /^([\da-f]{64})\.attested(\.doctor-importing)?$/;
const entryAt = (path: string) => ifPresent(() => lstatSync(path, { throwIfNoEntry: false }));

function contentOf(path: string) {
  const stats = entryAt(path);
  try {
    return stats?.isFile() && stats.size <= MAX_BYTES
      ? { bytes: readFileSync(path), modified: stats.mtime }
      : undefined;
  } catch {
    return undefined;
  }
}

function findingsOf({ path, read, key, folder, isInUse }: Source): Diagnosis[] {
  if (!entryAt(path)) return [];
  const file = contentOf(path);
  const text = file && decodeText(file.bytes);
  // Another product may keep its own beside a folder that both use.
  if (/^(?!apus-)\w+-workspace-attestation:/.test(text ?? '')) return [];
  const state = file && read(text ?? '', file.modified);
  const isEmpty = text?.trim() === '' && HASHED.test(basename(path));
  if (!file || !(state ?? isEmpty)) {
    const message = `${path} is named like the state of an older Apus, but cannot be read as such. It is left in place.`;
    return [finding('legacy.unreadable', 'warning', message, { path })];
  }
  const base = sha256(file.bytes);
  const removal = isInUse
    ? workspaceFiles(dirname(path), [{ path: basename(path), bytes: null, base }])
    : outsideFile(path, null, { base });
  if (!state) {
    const found = finding('legacy.empty', 'warning', `${path} is an empty file that an older Apus left.`, {
      path,
    });
    return [withFix(found, `Discard the empty ${basename(path)}`, [removal])];
  }
  const row = {
    source: path,
    source_hash: base,
    workspace_key: key,
    workspace_path: folder ?? null,
    ...state,
  };
  const rows = putRows(
    { table: 'legacy_state', key: ['source', 'source_hash'] },
    () => [row],
    'It gets what this file says, and is read back before the file goes.',
  );
  const found = finding(
    'legacy.state',
    'warning',
    `${path} holds the state of a workspace, as an older Apus kept it.`,
    { path },
  );
  return [withFix(found, `Move ${basename(path)} into the database`, [rows, removal])];
}

export const checkLegacy: Check = (patient) => {
  const used = patient.agents().map(({ workspace }) => workspace);
  const folders = [...new Set([...used, baseFolder(patient)])];
  const beside = folders.flatMap((folder) =>
    ['', '.doctor-importing'].flatMap((ending): Source[] => [
      {
        path: join(folder, `apus-workspace-state.json${ending}`),
        read: readSetUpFile,
        key: sha256(folder),
        folder,
        isInUse: used.includes(folder),
      },
      { path: `${folder}.attested${ending}`, read: readAttestation, key: sha256(folder), folder },
    ]),
  );
  const attestations = join(patient.paths.root, 'workspace-attestations');
  const hashed = (ifPresent(() => readdirSync(attestations)) ?? []).flatMap((name): Source[] => {
    const key = HASHED.exec(name)?.[1];
    const path = join(attestations, name);
    if (key)
      return [{ path, read: readAttestation, key, folder: folders.find((each) => sha256(each) === key) }];
    // Without its hash, nothing says which workspace it is about.
    return name.includes('.attested') ? [{ path, read: () => undefined, key: '' }] : [];
  });
  const tooOld = folders
    .map((folder) => join(folder, '.apus', 'workspace-state.json'))
    .filter(entryAt)
    .map((path) =>
      finding(
        'legacy.too-old',
        'warning',
        `${path} is too old for this Apus to import. It is left untouched, and is not used.`,
        { path },
      ),
    );
  const findings = [...[...beside, ...hashed].flatMap(findingsOf), ...tooOld];
  return {
    summary: findings.length > 0 ? 'An older Apus left files behind' : 'Nothing is left from an older Apus',
    findings,
  };
};
