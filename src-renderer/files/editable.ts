// What the editor is given. None of it needs Monaco, which is loaded only when a file opens.
import type { Splice } from './splices.ts';

export interface Editable {
  readonly path: string;
  readonly text: string;
  /** It is apus.json, and gets completion and hover. */
  readonly isConfig?: boolean;
  edit(text: string, splices?: Splice[]): void;
  /** With it, the undo stack, cursor and scroll outlive the editor until this is aborted. */
  readonly closed?: AbortController;
}

/** Where to put the cursor, from 1. With no line, it stays where it was. */
export interface Place {
  line?: number;
  column?: number;
  length?: number;
}

export interface Mark {
  kind: 'cut' | 'unsent' | 'danger' | 'warning';
  /** Whole lines, or else characters. */
  at: { from: number; to: number } | { start: number; end: number };
  message: string;
}

/** Marks hold only for the text that they were worked out from. */
export interface Marks {
  text: string;
  marks: Mark[];
}

export const pauseFor = (text: string) => 120 + Math.min(1000, text.length / 500);
