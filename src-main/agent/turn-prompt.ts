// The system prompt of a turn, with the daily logs that its conversation opened with.
import { buildContext, gatherOpening, noticesOf, type Context } from '../context/gather.ts';
import type { Audience } from '../contract/common.ts';
import type { BackgroundRun } from '../contract/context.ts';
import { todayOf } from '../memory/today.ts';
import type { Database } from '../platform/sqlite.ts';
import { guardTurn, integrityMode } from '../workspace/integrity.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { storedOpening, storeOpening } from './conversations.ts';
import { maskedPrompt, maskedSource } from './known-keys.ts';
import { storeReceipt } from './receipts.ts';

export interface PromptRequest {
  workspace: Workspace;
  database: Database;
  sessionKey: string;
  audience: Audience;
  instructions?: string;
  unattended?: Unattended;
}

/** What sets apart a turn that Apus starts by itself. It never comes from a caller of the contract. */
export interface Unattended {
  /** Whose file the prompt holds. */
  run?: BackgroundRun;
  /** A job gets the owner's prompt. Its tools stay a job's. */
  withMainPrompt?: boolean;
  /** What the owner wrote or agreed to. An address in it may be fetched without asking. */
  ownersTask?: string;
  onFailure?: (error: unknown) => void;
}

function filesSentWhole({ sources, files }: Context): Map<string, string> {
  const isWhole = (at: number) => files[at]?.status === 'included' && !sources[at]?.passage?.hidesText;
  return new Map(sources.flatMap(({ path, hash }, at) => (hash && isWhole(at) ? [[path, hash]] : [])));
}

/** `afresh`: the daily logs are taken again. */
export async function turnPrompt(request: PromptRequest, { afresh = false } = {}) {
  const { workspace, database, sessionKey, instructions, unattended = {} } = request;
  const audience = unattended.withMainPrompt ? 'main' : request.audience;
  // Before as well as after, or an edit that the owner restores in between would get through.
  if (integrityMode(workspace) === 'enforce') await guardTurn(workspace);
  const date = todayOf(workspace);
  const kept = afresh ? undefined : storedOpening(database, sessionKey, date);
  const opening = kept ?? (await gatherOpening(workspace, audience, date)).map(maskedSource);
  const context = maskedPrompt(
    await buildContext(workspace, { audience, run: unattended.run, opening, instructions }),
  );
  return {
    text: context.prompt,
    inRitual: context.inRitual && !request.unattended,
    sentWhole: filesSentWhole(context),
    // After the files are read, so that no edit can slip in between the check and the prompt.
    notices: [...(await guardTurn(workspace, request.audience)), ...noticesOf(context)],
    /** For a turn that has its row. */
    store(turnId: string): void {
      database.run('UPDATE turns SET receipt_hash = ? WHERE id = ?', storeReceipt(database, context), turnId);
      if (!kept) storeOpening(database, sessionKey, date, opening);
    },
  };
}
