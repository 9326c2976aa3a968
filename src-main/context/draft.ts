// Unsaved text, standing in for its file. A workspace that carries one is assembled by the very code that makes
// a prompt, so the editor cannot disagree with the turn that follows a save.
import type { Workspace } from '../workspace/workspace.ts';

export interface Draft {
  /** The real path of the file. */
  real: string;
  /** What a save would write. */
  bytes: Buffer;
}

export type Drafted = Workspace & { draft?: Draft };

export const draftAt = ({ draft }: Drafted, real: string) => (draft?.real === real ? draft.bytes : undefined);
