import { pace } from '../../platform/pace.ts';
import { records, type Git } from '../git.ts';

export interface TreeEntry {
  mode: string;
  id: string;
  bytes: number;
}
export type Tree = Map<string, TreeEntry>;

/** Every file of a commit, by path. No commit has no files. */
export async function readTree(git: Git, commit: string | undefined): Promise<Tree> {
  const tree: Tree = new Map();
  for (const record of commit ? records(await git(['ls-tree', '-r', '-l', '-z', commit])) : []) {
    const tab = record.indexOf('\t');
    const [mode = '', , id = '', size] = record.slice(0, tab).split(/ +/);
    tree.set(record.slice(tab + 1), { mode, id, bytes: Number(size) || 0 });
    await pace();
  }
  return tree;
}

export const isSame = (one?: TreeEntry, other?: TreeEntry) =>
  one?.id === other?.id && one?.mode === other?.mode;
