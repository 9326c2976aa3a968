import { joinNeighbours, mergeWith } from '../../src-main/contract/merge-regions.ts';

/** Combines two edits of `base` as a save would. Where they clash, both versions are kept, `mine` first. */
export function combine(mine: string, base: string, theirs: string): { text: string; clashed: boolean } {
  let clashed = false;
  const text = mergeWith({ base, theirs, ours: mine }, (clash) => {
    const joined = joinNeighbours(clash.base, clash.theirs, clash.ours);
    clashed ||= !joined;
    return joined ?? [...clash.ours, ...clash.theirs];
  });
  return { text: text ?? mine, clashed };
}
