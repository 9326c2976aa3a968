import { joinNeighbours, mergeWith, merging } from '../contract/merge-regions.ts';
import { atOnce } from '../contract/steps.ts';

/** Merges two changes to one text, line by line. Undefined if both changed the same lines. */
export const mergingText = (base: string, theirs: string, ours: string) =>
  merging({ base, theirs, ours }, (clash) => joinNeighbours(clash.base, clash.theirs, clash.ours));

export const mergeText = (...texts: Parameters<typeof mergingText>) => atOnce(mergingText(...texts));

/**
 * Makes in `onto` the change from `before` to `after`, bringing along no line that only `before` added.
 * Where they clash, the lines of `onto` stay too, unless the change `overrules` them.
 */
export function carryOver(before: string, onto: string, after: string, overrules: boolean): string {
  const merged = mergeWith({ base: before, theirs: onto, ours: after }, ({ base, theirs, ours }) => {
    const [inBase, inTheirs, inOurs] = [new Set(base), new Set(theirs), new Set(ours)];
    const replaces = overrules && base.some((line) => !inOurs.has(line));
    const stays = (line: string) => inOurs.has(line) || !(replaces || inBase.has(line));
    return [...theirs.filter(stays), ...ours.filter((line) => !inBase.has(line) && !inTheirs.has(line))];
  });
  return merged ?? onto;
}
