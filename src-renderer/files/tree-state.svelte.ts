// Which folders are open and which row has the cursor, and the keys that change them.
import type { FileEntry } from '../../src-main/contract/files.ts';
import { Remembered } from '../lib/remembered.svelte.ts';
import { agent } from '../state/agent.svelte.ts';
import { buildTree, folderOf, visibleRows, type TreeNode } from './tree.ts';

const PAGE_ROWS = 12;
const TYPE_AHEAD_MS = 700;

export class TreeState {
  cursorPath = $state<string>();
  readonly #files: () => readonly FileEntry[];
  readonly #open = new Remembered<string[]>([agent.workspace, 'folders'], []);
  readonly #nodes = $derived.by(() => buildTree(this.#files()));
  readonly rows = $derived(visibleRows(this.#nodes, (path) => this.isOpen(path)));
  readonly cursor = $derived(Math.max(0, this.indexOf(this.cursorPath)));
  #typed = { text: '', at: 0 };

  constructor(files: () => readonly FileEntry[]) {
    this.#files = files;
  }

  indexOf(path: string | undefined): number {
    return this.rows.findIndex(({ node }) => node.path === path);
  }

  isOpen(path: string): boolean {
    return this.#open.value.includes(path);
  }

  toggle(path: string): void {
    const open = this.#open.value;
    this.#open.value = this.isOpen(path) ? open.filter((each) => each !== path) : [...open, path];
  }

  reveal(path: string): void {
    for (let folder = folderOf(path); folder; folder = folderOf(folder))
      if (!this.isOpen(folder)) this.toggle(folder);
    this.cursorPath = path;
  }

  /** False if the key means nothing here. */
  press({ key, timeStamp }: KeyboardEvent): boolean {
    const node = this.rows[this.cursor]?.node;
    if (!node) return false;
    const target =
      this.#targetOf(key, node) ?? (key.length === 1 ? this.#typeAhead(key, timeStamp) : undefined);
    if (target === undefined) return false;
    this.cursorPath = this.rows[Math.max(0, Math.min(target, this.rows.length - 1))]?.node.path;
    return true;
  }

  #targetOf(key: string, { path, children }: TreeNode): number | undefined {
    const { cursor } = this;
    if (children && key === (this.isOpen(path) ? 'ArrowLeft' : 'ArrowRight'))
      return (this.toggle(path), cursor);
    return {
      ArrowDown: cursor + 1,
      ArrowUp: cursor - 1,
      ArrowRight: children ? cursor + 1 : cursor,
      ArrowLeft: folderOf(path) ? this.indexOf(folderOf(path)) : cursor,
      PageDown: cursor + PAGE_ROWS,
      PageUp: cursor - PAGE_ROWS,
      Home: 0,
      End: Infinity,
    }[key];
  }

  #typeAhead(key: string, at: number): number {
    const text = (at - this.#typed.at < TYPE_AHEAD_MS ? this.#typed.text : '') + key.toLowerCase();
    this.#typed = { text, at };
    const from = this.cursor + (text.length === 1 ? 1 : 0);
    const found = this.rows.flatMap(({ node }, index) =>
      node.name.toLowerCase().startsWith(text) ? index : [],
    );
    return found.find((index) => index >= from) ?? found[0] ?? this.cursor;
  }
}
