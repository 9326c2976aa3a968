// A folder's entries, kept until the folder changes, so that a name can be found in any letter case cheaply.
import { lstatSync, promises, readdirSync, type BigIntStats, type Dirent } from 'node:fs';
import { basename, sep } from 'node:path';
import type { Steps } from '../contract/steps.ts';
import { settledStamp, stampOf, statIfPresent } from '../platform/files.ts';
import { recent } from '../platform/recent.ts';
import { foldName } from './file-map.ts';

export interface Listing {
  entries: Dirent[];
  /** The entry of exactly this name, or else of this name in another letter case. */
  find(name: string): Dirent | undefined;
}

/** About 500 entries. */
const LARGE_FOLDER_BYTES = 16_384;

/** For this long, a folder read just after a change is believed to hold no other spelling of a name that is absent. */
const JUST_READ_MS = 250;

/** Taken before the entries are read. */
const markOf = (stats: BigIntStats) => ({
  stamp: stampOf(stats),
  isSettled: !!settledStamp(stats),
  at: performance.now(),
});
type Mark = ReturnType<typeof markOf>;

const listings = recent<Listing & Mark>(5000);

function cachedListing(folder: string, stats: BigIntStats): Listing | undefined {
  const cached = listings.get(folder);
  return cached?.isSettled && cached.stamp === settledStamp(stats) ? cached : undefined;
}

/** Digits have no other case, so a name that starts with a year is sought only among those of that year. */
const YEAR = /^\d{4}/;

const readListing = (folder: string, stats: BigIntStats) =>
  keepListing(folder, markOf(stats), readdirSync(folder, { withFileTypes: true }));

function keepListing(folder: string, mark: Mark, entries: Dirent[]): Listing {
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  const folded = new Map<string, Map<string, Dirent[]>>();
  function find(name: string): Dirent | undefined {
    const year = YEAR.exec(name)?.[0] ?? '';
    const isOfYear = (entry: Dirent) => (year ? entry.name.startsWith(year) : !YEAR.test(entry.name));
    const ofYear = folded.get(year) ?? Map.groupBy(entries.filter(isOfYear), (entry) => foldName(entry.name));
    folded.set(year, ofYear);
    const alike = ofYear.get(foldName(name));
    return alike?.find((entry) => entry.name === name) ?? alike?.at(-1);
  }
  return listings.set(folder, { ...mark, entries, find });
}

export function listingOf(folder: string): Listing | undefined {
  const stats = statIfPresent(folder);
  return stats?.isDirectory() ? (cachedListing(folder, stats) ?? readListing(folder, stats)) : undefined;
}

/** As `listingOf`, but the folder of logs is read on another thread: after some years, that is one long call. */
export function* listingInSteps(folder: string): Steps<Listing | undefined> {
  const stats = /^memory$/i.test(basename(folder)) ? statIfPresent(folder) : undefined;
  let read: Listing | undefined;
  if (stats?.isDirectory() && !cachedListing(folder, stats)) {
    const mark = markOf(stats);
    // A failure is met again below.
    yield () =>
      promises.readdir(folder, { withFileTypes: true }).then(
        (entries) => (read = keepListing(folder, mark, entries)),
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

function isAbsent(folder: string, stats: BigIntStats, name: string): boolean {
  const last = listings.get(folder);
  const isJustRead = last?.stamp === stampOf(stats) && performance.now() - last.at < JUST_READ_MS;
  return isJustRead && !last.find(name) && !lstatSync(folder + sep + name, { throwIfNoEntry: false });
}

/** After this, `entryNamed` has no large folder to read. */
export function* preparingToFind(folder: string, name: string): Steps {
  const stats = statIfPresent(folder);
  if (
    !stats?.isDirectory() ||
    cachedListing(folder, stats) ||
    isAbsent(folder, stats, name) ||
    speltSo(folder, name)
  )
    return;
  yield* listingInSteps(folder);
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
  const isLarge = stats.size >= LARGE_FOLDER_BYTES;
  if (isLarge && isAbsent(folder, stats, name)) return undefined;
  return (isLarge ? speltSo(folder, name) : undefined) ?? readListing(folder, stats).find(name);
}
