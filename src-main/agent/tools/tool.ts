import type * as z from 'zod';
import type { Attachment } from '../../contract/attachment.ts';
import type { Usage } from '../../contract/usage.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Approve } from '../approvals.ts';
import type { SeenFiles } from '../conversations.ts';
import type { Model } from '../providers.ts';
import type { Places } from '../reach.ts';
import type { StoredTurn } from '../transcript.ts';

export interface ToolScope extends Places {
  /** A tool that shows the model text from outside sets `untrusted`, for the rest of the conversation. */
  by: { author: 'agent'; turnId: string; untrusted?: boolean };
  seen: SeenFiles;
  secrets: Pick<Secrets, 'find'>;
  signal: AbortSignal;
  approve: Approve;
  onProposal: () => void;
  /** The turns that the model has been sent, this one last. */
  transcript: readonly StoredTurn[];
  model: Model;
  /** A job that was given the owner's prompt, or was written by a conversation that had it. */
  holdsPrivate?: boolean;
  /** In an unattended run, the task that its owner wrote or agreed to. */
  ownersTask?: string;
  /** Counts a request that a tool itself makes of the model. */
  spend: (usage: Usage) => void;
}

/** What the model is told. A tool fails by throwing. */
export type ToolResult = string | { proposed: string };
export type ToolResultWithPictures = ToolResult | { output: string; attachments: Attachment[] };

/** What a tool touches, which decides the audiences that get it. */
export type ToolKind = 'reading' | 'writing' | 'shell' | 'memory' | 'messages' | 'schedules' | 'other';

export interface Tool<Input = unknown> {
  kind: ToolKind;
  /** Paid for on every turn, so kept short. */
  description: string;
  input: z.ZodType<Input>;
  run(input: Input, scope: ToolScope): ToolResultWithPictures | Promise<ToolResultWithPictures>;
}

export const defineTool = <Input>(tool: Tool<Input>): Tool => tool;

export const pageNumber = (given: number | null | undefined) => Math.max(1, Math.floor(given ?? 1));

export function proposed(scope: ToolScope, path: string): ToolResult {
  scope.onProposal();
  return { proposed: `Not changed yet: ${path} waits for your owner's approval. Tell them so.` };
}
