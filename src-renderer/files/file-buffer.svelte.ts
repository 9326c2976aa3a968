import { call, failedWith, messageOf } from '../lib/api.ts';
import { draftKeeper, type Draft, type FileVersion } from './drafts.ts';
import { combine } from './merge.ts';
import type { Splice } from './splices.ts';

const ABSENT: FileVersion = { content: '', hash: null };

/** A file being edited. Unsaved text is replaced only by a merge that holds it, or by the user's choice. */
export class FileBuffer {
  path = $state('');
  text = $state('');
  base = $state.raw(ABSENT);
  /** The version on disk, when it cannot be merged with the unsaved text. */
  newer = $state.raw<FileVersion>();
  /** Changes made elsewhere have just been taken in. */
  merged = $state(false);
  loaded = $state(false);
  saving = $state(false);
  loadError = $state<string>();
  saveError = $state<string>();
  draftError = $state<string>();
  readonly #agentId: string | undefined;
  /** What the editor holds for this file, such as its undo stack, ends with this. */
  readonly closed = new AbortController();
  readonly #drafts: ReturnType<typeof draftKeeper>;
  #queue = Promise.resolve();

  constructor(agentId: string | undefined, workspace: string, path: string, draft?: Draft) {
    this.#agentId = agentId;
    this.#drafts = draftKeeper(workspace, draft?.path);
    this.path = path;
    if (!draft) return;
    this.text = draft.text;
    this.base = draft.base;
    this.loaded = true;
  }

  // Not `$derived`, which would stop following once the screen that opened this file has gone.
  get dirty(): boolean {
    return this.text !== this.base.content;
  }

  get exists(): boolean {
    return (this.newer ?? this.base).hash !== null;
  }

  /** `splices`, if given, lead from the old text to this one. */
  edit(text: string, splices?: Splice[]): void {
    this.merged = false;
    this.text = text;
    this.#keepDraft(splices);
    // With the edits taken back by hand, nothing stands in the way of the newer version.
    if (!this.dirty && this.newer && !this.saving) this.discard();
  }

  /** Follows the disk if nothing is unsaved, and otherwise merges the two or notes the clash. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        const disk = await this.#read();
        if (!this.dirty || disk.content === this.text) this.#settle(disk.content, disk);
        else if (disk.hash === this.base.hash) this.#settle(this.text, disk);
        else if (disk.hash === null) this.newer = disk;
        else this.#takeIn(this.base.content, disk);
        this.loaded = true;
        this.loadError = undefined;
      } catch (error) {
        this.loadError = messageOf(error);
      }
    });
  }

  save(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.loaded || this.newer || (!this.dirty && this.exists)) return;
      const sent = this.text;
      this.saving = true;
      this.saveError = undefined;
      try {
        const { content, hash, merged } = await call('agents.files.set', {
          agentId: this.#agentId,
          name: this.path,
          content: sent,
          baseHash: this.base.hash,
        });
        this.merged = merged;
        this.#saved(sent, { content, hash });
      } catch (error) {
        if (failedWith(error, 'conflict') && error.current) this.newer = error.current;
        else this.saveError = messageOf(error);
      }
      this.saving = false;
    });
  }

  keepMine(): Promise<void> {
    this.#settle(this.text, this.newer ?? this.base);
    return this.save();
  }

  /** Leaves both versions in the editor, unsaved, for the user to tidy. */
  keepBoth(): void {
    if (this.newer) this.#settle(combine(this.text, this.base.content, this.newer.content).text, this.newer);
  }

  discard(): void {
    const disk = this.newer ?? this.base;
    this.saveError = undefined;
    this.#settle(disk.content, disk);
  }

  /** Looks at the disk no more until a move is over, since the file would seem to have been deleted. */
  followMove(newPath: Promise<string>): Promise<void> {
    return this.#inTurn(async () => {
      this.path = await newPath;
      this.#keepDraft();
    });
  }

  /** Unsaved text goes too. */
  close(): void {
    this.discard();
    this.closed.abort();
  }

  /** Text typed while `sent` was being saved goes on top of what was saved. */
  #saved(sent: string, disk: FileVersion): void {
    if (this.text === sent) this.#settle(disk.content, disk);
    else if (disk.content === sent) this.#settle(this.text, disk);
    else this.#takeIn(sent, disk);
  }

  #takeIn(common: string, disk: FileVersion): void {
    const { text, clashed } = combine(this.text, common, disk.content);
    this.merged = !clashed;
    if (clashed) this.newer = disk;
    else this.#settle(text, disk);
  }

  /** `disk` is the latest version known, and `text` now counts as written against it. */
  #settle(text: string, disk: FileVersion): void {
    this.newer = undefined;
    if (text === this.text && disk.hash === this.base.hash) return;
    this.text = text;
    this.base = disk;
    this.#keepDraft();
  }

  #keepDraft(splices?: Splice[]): void {
    const { path, text, base } = this;
    (this.dirty ? this.#drafts.keep({ path, text, base }, splices) : this.#drafts.drop()).then(
      () => (this.draftError = undefined),
      (error: unknown) => (this.draftError = messageOf(error)),
    );
  }

  async #read(): Promise<FileVersion> {
    try {
      const { content, hash } = await call('agents.files.get', { agentId: this.#agentId, name: this.path });
      return { content, hash };
    } catch (error) {
      if (failedWith(error, 'not_found')) return ABSENT;
      throw error;
    }
  }

  /** Reads and saves take turns, so that an old answer never lands on top of a newer one. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#queue = this.#queue.then(work));
  }
}
