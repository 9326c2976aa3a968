import * as z from 'zod';
import { forAgent, procedure } from './common.ts';

export const fileEntry = z.object({
  path: z.string(),
  /** For a standard file: what it is for, in a line. */
  purpose: z.string().optional(),
  /** A standard file is listed even when absent, so that it can be created. */
  exists: z.boolean(),
});
export type FileEntry = z.infer<typeof fileEntry>;

const forFile = forAgent.extend({ name: z.string() });
const fileText = z.object({ name: z.string(), content: z.string(), hash: z.string() });

const textSearch = z.object({
  query: z
    .string()
    .min(1, 'give some text to find')
    .max(1000, 'use at most 1,000 characters')
    .regex(/^.*$/, 'use one line'),
  matchCase: z.boolean().default(false),
  limit: z.int().min(1).max(10_000).default(200),
  /** Unsaved texts, which are searched in place of their files. */
  drafts: z.array(z.object({ name: z.string(), content: z.string() })).default([]),
});
export type TextSearch = z.infer<typeof textSearch>;

/** Lines and columns start at 1. */
const textMatch = z.object({
  path: z.string(),
  line: z.number(),
  column: z.number(),
  before: z.string(),
  match: z.string(),
  after: z.string(),
});
export type TextMatch = z.infer<typeof textMatch>;

export const fileProcedures = {
  /** Standard files first, in prompt order, then the rest by path. */
  'agents.files.list': procedure(forAgent, z.object({ files: z.array(fileEntry) })),
  /** Text always has `\n` line ends; a save restores the file's own encoding and line ends. */
  'agents.files.get': procedure(forFile, fileText),
  /**
   * If the file has moved on from `baseHash` (`null`: it did not exist), the two changes are merged,
   * or the call fails with `conflict` and the current text. The answer is what is now on disk.
   */
  'agents.files.set': procedure(
    forFile.extend({ content: z.string(), baseHash: z.string().nullable().optional() }),
    fileText.extend({ merged: z.boolean() }),
  ),
  /** A file or a folder. `history.undo` takes each of `changeIds` back. */
  'agents.files.delete': procedure(forFile, z.object({ name: z.string(), changeIds: z.array(z.number()) })),
  /** Renames or moves a file or a folder, never over another. */
  'agents.files.move': procedure(
    forFile.extend({ to: z.string().trim().min(1, 'give the new name') }),
    z.object({ name: z.string(), to: z.string() }),
  ),
  /** The first match of each line. Files in `tooLarge` were not searched. */
  'agents.files.search': procedure(
    forAgent.extend(textSearch.shape),
    z.object({ results: z.array(textMatch), hasMore: z.boolean(), tooLarge: z.array(z.string()) }),
  ),
  /** A picture of the workspace, as a `data:` address. */
  'agents.files.picture': procedure(forFile, z.object({ url: z.string() })),
  /** Keeps a picture in `avatars/`, and gives its name for IDENTITY.md. */
  'agents.files.addAvatar': procedure(
    forAgent.extend({ base64: z.string() }),
    z.object({ name: z.string() }),
  ),
};
