// Which of the agent's changes must wait for the owner.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from '../platform/files.ts';
import { isInside, realPath } from '../platform/paths.ts';
import { foldName, isMemory, isStanding, standingPlaces } from './file-map.ts';
import { withoutHints } from '../contract/hints.ts';
import { resolveName, type Location } from './locate.ts';
import type { Workspace } from './workspace.ts';

export const reviewReasons = {
  standing: 'Your agent would like to change its own instructions.',
  memory: 'Your agent would like to drop most of a memory file.',
};

function linkTargetsIn(folder: string): string[] {
  if (!statIfPresent(folder)?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isSymbolicLink() ? [realPath(path)] : entry.isDirectory() ? linkTargetsIn(path) : [];
  });
}

/** A standing instruction by its own name, or by way of a link in either direction. */
export function leadsToStanding(workspace: Workspace, { path, ledgerPath, real }: Location): boolean {
  if (isStanding(path) || isStanding(ledgerPath)) return true;
  return standingPlaces
    .map((place) => resolveName(workspace, place).real)
    .flatMap((place) => [place, ...linkTargetsIn(place)])
    .some((place) => isInside(foldName(place), foldName(real)));
}

// Rewording a line or two of a short file is everyday work.
const MIN_DROPPED_CHARS = 300;

export function dropsMostOfMemory({ path, ledgerPath }: Location, before: string, after: string): boolean {
  return (isMemory(path) || isMemory(ledgerPath)) && dropsMost(before, after);
}

export function dropsMost(before: string, after: string): boolean {
  if (after.startsWith(before)) return false;
  const wordsOf = (text: string) => withoutHints(text).match(/\S+/g) ?? [];
  const left = new Map<string, number>();
  for (const word of wordsOf(after)) left.set(word, (left.get(word) ?? 0) + 1);
  let [total, dropped] = [0, 0];
  for (const word of wordsOf(before)) {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    total += word.length;
    if (count <= 0) dropped += word.length;
  }
  return dropped >= MIN_DROPPED_CHARS && dropped > total / 2;
}
