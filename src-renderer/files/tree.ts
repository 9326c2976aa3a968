// A list of paths as the rows of a tree. Only a folder that is open is ever sorted.
import type { FileEntry } from '../../src-main/contract/files.ts';

export interface TreeNode extends FileEntry {
  name: string;
  /** Of a folder. */
  children?: TreeNode[];
  fileCount: number;
}

export interface TreeRow {
  node: TreeNode;
  level: number;
  position: number;
  siblings: number;
}

export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const isWithin = (place: string, path: string) => path === place || path.startsWith(`${place}/`);
export const isPicture = (path: string) => /\.(png|jpe?g|gif|webp)$/i.test(path);
export const isMarkdown = (path: string) => /\.(md|markdown)$/i.test(path);

const isLog = ({ path }: FileEntry) => /^memory\/\d{4}-\d\d-\d\d\.md$/i.test(path);

/** Names that mean nothing to someone who is no programmer. */
const otherPurposes = new Map([['.gitignore', 'What the backup leaves out']]);

export function buildTree(files: readonly FileEntry[]): TreeNode[] {
  const root: TreeNode = { path: '', name: '', exists: true, children: [], fileCount: 0 };
  const folders = new Map([['', root]]);
  function add(entry: FileEntry, children?: TreeNode[]): TreeNode {
    // Thousands of logs need not each say what they are.
    const purpose = isLog(entry) ? undefined : (entry.purpose ?? otherPurposes.get(entry.path));
    const node = { ...entry, purpose, name: nameOf(entry.path), children, fileCount: 0 };
    const path = folderOf(entry.path);
    const parent = folders.get(path) ?? add({ path, exists: false }, []);
    parent.children?.push(node);
    if (children) folders.set(entry.path, node);
    return node;
  }
  for (const file of files) {
    add(file);
    for (let path = folderOf(file.path); path && file.exists; path = folderOf(path)) {
      const folder = folders.get(path) as TreeNode;
      folder.exists = true;
      folder.fileCount++;
    }
  }
  return root.children ?? [];
}

const collator = new Intl.Collator(undefined, { numeric: true });
const sortedOnce = new WeakMap<TreeNode[], TreeNode[]>();

const kindOf = (node: TreeNode) =>
  !node.exists
    ? 'absent'
    : node.children
      ? 'folders'
      : node.purpose && !otherPurposes.has(node.path)
        ? 'standard'
        : isLog(node)
          ? 'logs'
          : 'others';

/** Standard files in prompt order, folders, other files, logs from the newest, and what could be created. */
function sorted(nodes: TreeNode[]): TreeNode[] {
  const known = sortedOnce.get(nodes);
  if (known) return known;
  const { standard = [], folders = [], others = [], logs = [], absent = [] } = Object.groupBy(nodes, kindOf);
  const byName = (one: TreeNode, other: TreeNode) => collator.compare(one.name, other.name);
  logs.sort((one, other) => (one.name < other.name ? 1 : -1));
  const result = [standard, folders.sort(byName), others.sort(byName), logs, absent].flat();
  sortedOnce.set(nodes, result);
  return result;
}

export function visibleRows(nodes: TreeNode[], isOpen: (path: string) => boolean, level = 1): TreeRow[] {
  return sorted(nodes).flatMap((node, at) => {
    const row = { node, level, position: at + 1, siblings: nodes.length };
    return node.children && isOpen(node.path) ? [row, ...visibleRows(node.children, isOpen, level + 1)] : row;
  });
}
