// A folder's entries, kept until the folder changes, so that a name can be found in any letter case cheaply.
import { lstatSync, readdirSync, type BigIntStats, type Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { settledStamp, statIfPresent } from '../platform/files.ts';
import { recent } from '../platform/recent.ts';
import { foldName } from './file-map.ts';
import type { Steps } from './slices.ts';

export interface Listing {
  entries: Dirent[];
  /** The entry of exactly this name, or else of this name in another letter case. */
  find(name: string): Dirent | undefined;
}

/** About 500 entries. */
const LARGE_FOLDER_BYTES = 16_384;

const listings = recent<Listing & { stamp: string | undefined }>(5000);

function cachedListing(folder: string, stats: BigIntStats): Listing | undefined {
  const cached = listings.get(folder);
  return cached?.stamp && cached.stamp === settledStamp(stats) ? cached : undefined;
}

const startsWithDigit = (name: string) => name.charCodeAt(0) >= 48 && name.charCodeAt(0) <= 57;

const readListing = (folder: string, stats: BigIntStats) =>
  keepListing(folder, settledStamp(stats), readdirSync(folder, { withFileTypes: true }));

/** `stamp` is from before the entries were read. */
function keepListing(folder: string, stamp: string | undefined, entries: Dirent[]): Listing {
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  // In two halves, so that looking for FACTS.md does not fold the name of every daily log.
  const halves: Map<string, Dirent[]>[] = [];
  function find(name: string): Dirent | undefined {
    const isNumbered = startsWithDigit(name);
    const alike = (halves[Number(isNumbered)] ??= Map.groupBy(
      entries.filter((entry) => startsWithDigit(entry.name) === isNumbered),
      (entry) => foldName(entry.name),
    )).get(foldName(name));
    return alike?.find((entry) => entry.name === name) ?? alike?.at(-1);
  }
  return listings.set(folder, { stamp, entries, find });
}

export function listingOf(folder: string): Listing | undefined {
  const stats = statIfPresent(folder);
  return stats?.isDirectory() ? (cachedListing(folder, stats) ?? readListing(folder, stats)) : undefined;
}

/** As `listingOf`, for a folder that may hold years of logs: reading that is one long call. */
export function* listingInSteps(folder: string): Steps<Listing | undefined> {
  const stats = statIfPresent(folder);
  let read: Listing | undefined;
  if (stats?.isDirectory() && !cachedListing(folder, stats)) {
    const stamp = settledStamp(stats);
    // A failure is met again below.
    yield () =>
      readdir(folder, { withFileTypes: true }).then(
        (entries) => (read = keepListing(folder, stamp, entries)),
        () => undefined,
      );
  }
  return read ?? listingOf(folder);
}

/** Undefined unless the disk tells letter cases apart, and has the name in just this spelling. */
function speltSo(folder: string, name: string) {
  const look = (spelling: string) => lstatSync(folder + sep + spelling, { throwIfNoEntry: false });
  const stats = /^\w[\w.-]{0,100}$/.test(name) && look(name);
  if (!stats || look(name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase())) return undefined;
  return { name, isSymbolicLink: () => stats.isSymbolicLink() };
}

/** As a listing's `find`. Each save changes its folder, so a large one is read again only if there is no other way. */
export function entryNamed(
  folder: string,
  name: string,
): Pick<Dirent, 'name' | 'isSymbolicLink'> | undefined {
  const stats = statIfPresent(folder);
  if (!stats?.isDirectory()) return undefined;
  const cached = cachedListing(folder, stats);
  if (cached) return cached.find(name);
  const found = stats.size >= LARGE_FOLDER_BYTES ? speltSo(folder, name) : undefined;
  return found ?? readListing(folder, stats).find(name);
}
