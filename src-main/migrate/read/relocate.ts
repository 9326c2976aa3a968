// A state folder that was copied or moved still names its old places. They are looked for in the copy first.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isInside, realPath, resolveUserPath } from '../../platform/paths.ts';
import { configNames, isStateFolderName } from '../places.ts';
import type { SourceFolder } from './folder.ts';

/** Undefined if it is nowhere to be found. */
export function relocate({ root }: SourceFolder, written: string): string | undefined {
  const names = written.split(/[\\/]+/).filter(Boolean);
  const asWritten = resolveUserPath(written, root);
  if (isInside(root, asWritten) && existsSync(asWritten)) return asWritten;

  const endings = names.map((_, at) => names.slice(at)).filter((ending) => !ending.includes('..'));
  const wasStateFolder = (ending: string[]) => {
    const folder = join(asWritten, ...ending.map(() => '..'));
    const name = names.at(-ending.length - 1) ?? '';
    return isStateFolderName(name) || configNames.some((config) => existsSync(join(folder, config)));
  };
  const under = (folder: string, some: string[][]) => some.map((ending) => join(folder, ...ending));
  // A state folder under its usual name came with the rest of its home folder, or may have.
  const oldHome = isStateFolderName(basename(root)) ? dirname(root) : undefined;
  return [
    ...under(root, endings.filter(wasStateFolder)),
    ...(oldHome && names[0] === '~' ? [join(oldHome, ...names.slice(1))] : []),
    asWritten,
    ...under(root, endings),
    ...(oldHome ? under(oldHome, endings) : []),
  ].find(existsSync);
}

/** The real path of an agent's folder. `usual` is where the product puts it if the config does not say. */
export function findWorkspace(folder: SourceFolder, choices: string | string[] = [], ...usual: string[]) {
  const [written] = [choices].flat();
  const named = [choices]
    .flat()
    .map((each) => relocate(folder, each))
    .find(Boolean);
  const found = named ?? usual.map((path) => folder.path(path)).find(existsSync);
  if (!named && (written ?? !found)) {
    const instead = found ? `, so ${found} is read in its place` : '';
    folder.leaveOut(written ?? folder.path(usual[0] ?? ''), `This workspace is not there${instead}.`);
  }
  if (!found) return undefined;
  const real = realPath(found);
  if (!folder.stat(real)?.isDirectory()) return folder.skip(found, 'This workspace is not a folder.');
  if (isInside(real, realPath(homedir())))
    return folder.skip(found, 'This workspace is your whole home folder. Copy the agent’s files yourself.');
  if (!isInside(folder.root, real)) folder.notes.push(`A workspace lies outside the source, in ${real}.`);
  folder.own.push(real);
  if (real !== folder.root) folder.seen.add(found).add(real);
  return real;
}
