// The open files. They outlive the Files screen, so that a save under way is finished wherever the user goes.
import { call } from '../lib/api.ts';
import { Remembered } from '../lib/remembered.svelte.ts';
import { readDrafts, type Draft } from './drafts.ts';
import { FileBuffer } from './file-buffer.svelte.ts';
import { isWithin } from './tree.ts';

const FIRST_FILE = 'SOUL.md';
/** Past this, the saved tab that was looked at longest ago makes room. */
const MAX_TABS = 12;

export class Tabs {
  all = $state.raw<FileBuffer[]>([]);
  current = $state.raw<FileBuffer>();
  readonly unsaved = $derived(this.all.filter(({ dirty }) => dirty));
  readonly #agentId: string | undefined;
  readonly #workspace: string;
  readonly #remembered: Remembered<{ paths: string[]; current?: string }>;
  /** The latest is last. */
  #seen: FileBuffer[] = [];

  constructor(agentId: string | undefined, workspace: string, drafts: Draft[]) {
    this.#agentId = agentId;
    this.#workspace = workspace;
    this.#remembered = new Remembered([workspace, 'tabs'], { paths: [FIRST_FILE] });
    const { paths, current } = this.#remembered.value;
    const unlisted = drafts.map(({ path }) => path).filter((path) => !paths.includes(path));
    this.all = [...paths, ...unlisted].map(
      (path) =>
        new FileBuffer(
          agentId,
          workspace,
          path,
          drafts.find((draft) => draft.path === path),
        ),
    );
    this.#seen = this.all;
    this.current = this.all.find(({ path }) => path === current) ?? this.all[0];
  }

  open(path: string): void {
    const open = this.all.find((each) => each.path === path);
    if (open) return this.show(open);
    const spare = this.#seen.find(({ dirty, saving }) => !dirty && !saving);
    if (spare && this.all.length >= MAX_TABS) this.close(spare);
    const buffer = new FileBuffer(this.#agentId, this.#workspace, path);
    this.all = [...this.all, buffer];
    this.show(buffer);
  }

  show(buffer: FileBuffer | undefined): void {
    this.current = buffer;
    if (buffer) this.#seen = [...this.#seen.filter((each) => each !== buffer), buffer];
    this.#remembered.value = { paths: this.all.map(({ path }) => path), current: buffer?.path };
  }

  /** Goes to the next tab or, with -1, the one before. */
  step(by: number): void {
    if (this.current) this.show(this.all.at((this.all.indexOf(this.current) + by) % this.all.length));
  }

  close(buffer: FileBuffer): void {
    this.all = this.all.filter((each) => each !== buffer);
    this.#seen = this.#seen.filter((each) => each !== buffer);
    this.show(buffer === this.current ? this.#seen.at(-1) : this.current);
    buffer.close();
  }

  within(path: string): FileBuffer[] {
    return this.all.filter((buffer) => isWithin(path, buffer.path));
  }

  /** Open files move along, with their unsaved text. Gives the new name as it is spelt on disk. */
  async move(name: string, to: string): Promise<string> {
    // A file that is not created yet can have a tab, and no name may get two.
    const inTheWay = this.within(to).filter((buffer) => !isWithin(name, buffer.path));
    const unsaved = inTheWay.find(({ dirty }) => dirty);
    if (unsaved) throw new Error(`${unsaved.path} is open with unsaved text. Save or close it first.`);
    const moved = call('agents.files.move', { agentId: this.#agentId, name, to });
    await Promise.all(
      this.within(name).map((buffer) =>
        buffer.followMove(
          moved.then(
            (place) => place.to + buffer.path.slice(name.length),
            () => buffer.path,
          ),
        ),
      ),
    );
    const done = await moved;
    for (const buffer of inTheWay) this.close(buffer);
    this.show(this.current);
    return done.to;
  }

  /** Gives the changes to undo. */
  async delete(name: string): Promise<number[]> {
    const { changeIds } = await call('agents.files.delete', { agentId: this.#agentId, name });
    for (const buffer of this.within(name)) this.close(buffer);
    return changeIds;
  }
}

const byWorkspace: Record<string, Promise<Tabs> | undefined> = {};

export function tabsOf(agentId: string | undefined, workspace: string): Promise<Tabs> {
  // Editing must work without the draft store; a buffer warns when it cannot keep its draft.
  return (byWorkspace[workspace] ??= readDrafts(workspace)
    .catch(() => [])
    .then((drafts) => new Tabs(agentId, workspace, drafts)));
}
