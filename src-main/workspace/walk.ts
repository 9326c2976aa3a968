import { readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import type { Steps } from '../contract/steps.ts';
import { TEMPORARY_PREFIX } from '../platform/files.ts';
import { listingInSteps } from './listing.ts';
import { inSlices } from './slices.ts';
import { isForeign, type Workspace } from './workspace.ts';

const clutter = new Set(['.git', 'node_modules', '.DS_Store', 'Thumbs.db', 'desktop.ini']);

/** What tools and editors leave about, which is no part of the agent. */
export const isClutter = (name: string) =>
  clutter.has(name) || name.startsWith(TEMPORARY_PREFIX) || /(\.sw[px]|~)$/.test(name);

/** A skill's folder is never clutter by its name, or it could be changed unseen. */
export const isSkipped = (folder: string, entry: Dirent) =>
  isClutter(entry.name) &&
  (entry.isFile() || entry.name === '.git' || !/^(\.agents\/)?skills$/i.test(folder));

export function entriesOf({ root }: Workspace, folder: string): Dirent[] {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Only the folder of logs grows with the years. */
function* entriesInSteps(workspace: Workspace, folder: string): Steps<Dirent[]> {
  if (!/^memory$/i.test(folder)) return entriesOf(workspace, folder);
  try {
    return (yield* listingInSteps(join(workspace.root, folder)))?.entries ?? [];
  } catch {
    return [];
  }
}

export interface Survey {
  /** Files and links. */
  paths: string[];
  links: string[];
  /** Apus's own half-written files. */
  temporary: string[];
}

export function* survey(workspace: Workspace, start = ''): Steps<Survey> {
  const found: Survey = { paths: [], links: [], temporary: [] };
  const folders = [start];
  for (const folder of folders) {
    for (const entry of yield* entriesInSteps(workspace, folder)) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isFile() && entry.name.startsWith(TEMPORARY_PREFIX)) found.temporary.push(path);
      if (isSkipped(folder, entry)) continue;
      if (entry.isSymbolicLink()) found.links.push(path);
      if (entry.isFile() || entry.isSymbolicLink()) found.paths.push(path);
      else if (entry.isDirectory() && !isForeign(workspace, join(workspace.root, path))) folders.push(path);
      yield;
    }
  }
  return found;
}

/** The files and links below a folder of the workspace. It follows no link. */
export const walk = async (workspace: Workspace, folder = ''): Promise<string[]> =>
  (await inSlices(survey(workspace, folder))).paths;
