// An agent's files. Three versions decide each: the source's, the one here, and the one that last came over.
import { secretsInName } from '../../backup/leaks/detector.ts';
import { redactedBytes } from '../../backup/leaks/redact.ts';
import { seeded } from '../../backup/moving/target.ts';
import { toFailure } from '../../contract/error.ts';
import type { FileChange } from '../../doctor/plan/workspace-step.ts';
import { pace } from '../../platform/pace.ts';
import { realPath } from '../../platform/paths.ts';
import { decodeText, encodeLike, isBinary, sha256 } from '../../platform/text.ts';
import { foldName, RITUAL_FILE, standardFiles } from '../../workspace/file-map.ts';
import { locate } from '../../workspace/locate.ts';
import { mergeText } from '../../workspace/merge.ts';
import { keptBytes } from '../../workspace/records.ts';
import { templateOf } from '../../workspace/seed.ts';
import { takeSnapshot, type Snapshot } from '../../workspace/snapshot.ts';
import { sharedDatabase } from '../records.ts';
import type { SourceFile } from '../source.ts';
import { CHANGED_IN_BOTH, REMOVED_HERE, type Planning, type Target } from './planning.ts';

export interface Shelf {
  /** It throws if the name cannot be a file here. */
  find(path: string): Snapshot | undefined;
  kept(hash: string): Buffer | undefined;
}

/** What the agent has here now. Looking changes nothing. */
export function shelfOf({ site }: Planning, { folder }: Target): Shelf {
  const root = realPath(folder);
  const workspace = sharedDatabase(site) && site.workspaces().find((each) => each.root === root);
  return {
    find: (path) => takeSnapshot(workspace ? locate(workspace, path) : { path, real: `${root}/${path}` }),
    kept: (hash) => workspace && keptBytes(workspace, hash),
  };
}

async function withoutKeys(planning: Planning, { path, from = path, bytes }: SourceFile) {
  if (secretsInName(path).length > 0) return void planning.skip(from, 'Its name holds a key.');
  const found = await planning.detector.secretsIn(bytes);
  if (found.length === 0) return bytes;
  const clean = redactedBytes(bytes, found);
  const isClean = clean && (await planning.detector.secretsIn(clean)).length === 0;
  const lines = [...new Set(found.map(({ line }) => line))].slice(0, 5).join(', ');
  const done = `The ${found[0]?.kind} on line ${lines} was replaced by [redacted]. The rest is imported.`;
  planning.skip(from, isClean ? done : 'It holds a key that cannot be taken out of it.');
  return isClean ? clean : undefined;
}

function merged(base: Buffer | undefined, theirs: Buffer, ours: Buffer | undefined): Buffer | undefined {
  if (!base || !ours) return undefined;
  const texts = [decodeText(base), decodeText(theirs), decodeText(ours)] as const;
  const text = texts.some(isBinary) ? undefined : mergeText(...texts);
  return text === undefined ? undefined : encodeLike(ours, text);
}

const isTemplate = (path: string, here: Snapshot) =>
  seeded.includes(path) && here.hash === sha256(templateOf(path));

export interface PlannedFiles {
  changes: FileChange[];
  /** The hash of each of the source's files that is dealt with. */
  hashes: Map<string, string>;
  /** The source's side of each merge, which is the base of the next. */
  bases: Buffer[];
}

export async function planFiles(planning: Planning, target: Target, earlier: ReadonlyMap<string, string>) {
  const planned: PlannedFiles = { changes: [], hashes: new Map(), bases: [] };
  const shelf = shelfOf(planning, target);
  for (const file of target.from.files) {
    await pace();
    const { path, from, isExecutable } = file;
    const told = planning.report.skipped.length;
    const theirs = await withoutKeys(planning, file);
    if (!theirs) continue;
    const [hash, base] = [sha256(theirs), earlier.get(path)];
    if (hash === base) {
      planning.report.skipped.length = told;
      continue;
    }
    let here;
    try {
      here = shelf.find(path);
    } catch (error) {
      planning.skip(path, toFailure(error).message);
      continue;
    }
    const isUntouched = here
      ? here.hash === hash || here.hash === base || (!base && isTemplate(path, here))
      : !base;
    const bytes = isUntouched ? theirs : base && merged(shelf.kept(base), theirs, here?.bytes);
    if (!bytes) {
      const clash = base ? CHANGED_IN_BOTH : 'The agent here has its own, which is kept.';
      planning.skip(path, here ? clash : REMOVED_HERE);
      continue;
    }
    planned.hashes.set(path, hash);
    if (!isUntouched) planned.bases.push(theirs);
    if (sha256(bytes) === here?.hash) continue;
    planned.changes.push({ path, bytes, base: here?.hash, mode: isExecutable ? 0o777 : 0o666 });
    target.summary.files.push({ path, from, change: !isUntouched ? 'merge' : base ? 'update' : 'add' });
  }

  const names = new Set(target.from.files.map(({ path }) => foldName(path)));
  for (const path of earlier.keys())
    if (!names.has(foldName(path)))
      planning.skip(path, 'The source no longer has it. Here it stays until you delete it.');
  if (target.kind !== 'lived-in' && earlier.size === 0)
    planned.changes.push(...finishing(shelf, planned.hashes));
  return planned;
}

/** What every workspace has is made from our templates, and the first meeting is called off. */
function finishing(shelf: Shelf, brought: Map<string, string>): FileChange[] {
  const required = [...standardFiles.filter((file) => file.required).map(({ path }) => path), '.gitignore'];
  const ritual = shelf.find(RITUAL_FILE);
  return [
    ...required
      .filter((path) => !brought.has(path) && !shelf.find(path))
      .map((path) => ({ path, bytes: Buffer.from(templateOf(path)) })),
    ...(ritual && isTemplate(RITUAL_FILE, ritual)
      ? [{ path: RITUAL_FILE, bytes: null, base: ritual.hash }]
      : []),
  ];
}
