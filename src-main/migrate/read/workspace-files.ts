// An agent's files, under our names.
import { readlinkSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { JOBS_FILE } from '../../automation/jobs/file.ts';
import { isInside, realPath } from '../../platform/paths.ts';
import { decodeText } from '../../platform/text.ts';
import { FACTS_FILE, foldName, isGitFolder, RITUAL_FILE, standardFile } from '../../workspace/file-map.ts';
import { isKeyFile } from '../../workspace/key-files.ts';
import { MAX_KEPT_BYTES } from '../../workspace/snapshot.ts';
import { isClutter } from '../../workspace/walk.ts';
import type { SourceFile } from '../source.ts';
import { MIB, type SourceFolder } from './folder.ts';
import { noteSecrets, readEnvFile } from './keys.ts';
import { parsedJson } from './loose.ts';
import { relocate } from './relocate.ts';

const MAX_FILES = 100_000;
const MAX_TOTAL_BYTES = 512 * MIB;

export const RUNTIME = 'The other product needs it only while it runs.';
export type Reasons = [path: RegExp, reason: string][];

export interface FileRules {
  /** Paths in the workspace that stay behind. */
  skip?: Reasons;
  rename?: (path: string) => string;
}

export const holdsKeys = (path: string) =>
  isKeyFile(path) ||
  /(^|\/)(\.netrc|\.npmrc|id_(rsa|ecdsa|ed25519)|[^/]*\.env|\.?(secrets?|credentials?|(api[-_]?)?keys?|tokens?|auth(-profiles)?)(\.(json|txt|ya?ml|toml))?)$/i.test(
    path,
  );

/** Its keys are still learnt, so that they are found wherever else they were written. */
async function leaveKeyFile(folder: SourceFolder, file: string): Promise<void> {
  if (/\.env(\.[^/\\]*)?$/i.test(file)) await readEnvFile(folder, file);
  else {
    const written = (await folder.text(file, MIB))?.trim() ?? '';
    if (/^\S+$/.test(written) && !parsedJson(written)) folder.secrets.add(written);
    noteSecrets(folder, parsedJson(written));
  }
  folder.skip(file, 'It is a file of keys, and no key is kept in a workspace.');
}

/** Where a link leads, if it may be followed: within the source, to no place that is being copied above it. */
function followed(folder: SourceFolder, link: string, above: string[]): string | undefined {
  const written = readlinkSync(link);
  const moved = relocate(folder, resolve(dirname(link), written));
  if (!moved) return folder.skip(link, `It is a link to ${written}, which is not there.`);
  const real = realPath(moved);
  if (!folder.own.some((own) => isInside(own, real))) return void folder.staysInside(link);
  if (above.some((each) => isInside(real, each))) return folder.skip(link, 'It is a link in a circle.');
  const isAgents = folder.own.slice(1).some((own) => isInside(own, real));
  if (isAgents ? !real.split(/[\\/]/).some(isGitFolder) : /^[^/]*skills\//.test(folder.shown(real)))
    return real;
  return folder.skip(link, `It is a link to ${real}, which is not one of the agent’s files.`);
}

/** All the files below `top`, the shallowest first, so that a limit never costs the agent's own. */
export async function readTree(folder: SourceFolder, top: string, skip: Reasons = []): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  const folders = [{ path: '', real: top, above: [top] }];
  let total = 0;
  for (const { path: parent, real: parentReal, above } of folders) {
    for (const entry of folder.entries(parentReal)) {
      const [path, here] = [posix.join(parent, entry.name), join(parentReal, entry.name)];
      // Another agent's folder, or what the product's own reader has dealt with.
      if (path === '.git' || folder.own.includes(here) || (top === folder.root && folder.seen.has(here)))
        continue;
      const reason = isGitFolder(entry.name)
        ? 'The history of a repository inside the workspace is not imported.'
        : isClutter(entry.name)
          ? 'A tool made it, and can make it again.'
          : skip.find(([pattern]) => pattern.test(path))?.[1];
      if (reason) folder.skip(here, reason);
      const real = reason ? undefined : entry.isSymbolicLink() ? followed(folder, here, above) : here;
      const stats = real && folder.stat(real);
      if (!real || !stats) continue;
      if (files.length + folders.length >= MAX_FILES || total > MAX_TOTAL_BYTES)
        folder.skip(here, 'An import takes at most 100,000 files and 512 MiB from one workspace.');
      else if (stats.isDirectory()) folders.push({ path, real, above: [...above, real] });
      else if ((holdsKeys(path) || holdsKeys(basename(real))) && !(stats.mode & 0o100 && !path.includes('.')))
        await leaveKeyFile(folder, real);
      else {
        const bytes = await folder.bytes(real, MAX_KEPT_BYTES);
        total += bytes?.length ?? 0;
        if (bytes) files.push({ path, bytes, isExecutable: (stats.mode & 0o100) > 0 });
      }
    }
  }
  return files;
}

export const fileNamed = (files: SourceFile[], name: string) =>
  files.find(({ path }) => foldName(path) === foldName(name));

/** Makes, changes or, given nothing back, drops one text file. Unchanged text keeps its bytes. */
export function editFile(
  files: SourceFile[],
  name: string,
  edit: (text: string) => string | undefined,
): void {
  const file = fileNamed(files, name);
  const before = file ? decodeText(file.bytes) : '';
  const after = edit(before);
  if (after === before) return;
  if (!after?.trim()) files.splice(file ? files.indexOf(file) : files.length, 1);
  else if (file) file.bytes = Buffer.from(after);
  else files.push({ path: name, bytes: Buffer.from(after) });
}

/** Two texts for one file are both kept. */
export const joined = (first: string, second: string) =>
  first.includes(second.trim()) ? first : first.trim() ? `${first.trimEnd()}\n\n${second}` : second;

export async function readWorkspace(folder: SourceFolder, top: string | undefined, rules: FileRules) {
  if (!top) return [];
  const skip: Reasons = [
    ...(rules.skip ?? []),
    [
      new RegExp(`^${RITUAL_FILE}$`, 'i'),
      'It starts the first meeting, which an imported agent does not repeat.',
    ],
    [new RegExp(`^${JOBS_FILE}$`, 'i'), 'The other product did not run the jobs in it.'],
  ];
  const renamed = (await readTree(folder, top, skip)).map((file) => {
    const wanted = rules.rename?.(file.path) ?? file.path;
    // Here that name is read line by line as facts.
    const isFacts = foldName(wanted) === foldName(FACTS_FILE);
    const path = isFacts ? 'memory/imported/FACTS.md' : (standardFile(wanted)?.path ?? wanted);
    return path === file.path ? file : { ...file, path, from: file.path };
  });
  const files: SourceFile[] = [];
  renamed.sort((one, other) => Number(!!one.from) - Number(!!other.from));
  for (const [first, ...others] of Map.groupBy(renamed, ({ path }) => foldName(path)).values()) {
    if (!first) continue;
    files.push(first);
    for (const { path, from = path, bytes } of others) {
      if (!/\.md$/i.test(path)) {
        folder.skip(join(top, from), `Its name differs from ${first.path} only in letter case.`);
        continue;
      }
      editFile([first], first.path, (text) => joined(text, decodeText(bytes)));
      first.from = `${first.from ?? first.path} and ${from}`;
    }
  }
  return files;
}
