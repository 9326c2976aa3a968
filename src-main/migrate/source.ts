// The one shape into which every product's folder is read. Nothing in it has been checked for keys yet.
import type { SkippedFile } from '../contract/backup.ts';
import type { Fact } from '../contract/facts.ts';
import type { JobDefinition } from '../contract/jobs.ts';
import type { Product } from '../contract/migrate.ts';
import type { ModelFacts } from '../contract/models.ts';

export interface SourceFile {
  /** Under our name, in the workspace. */
  path: string;
  /** Its name in the source, if that differs. */
  from?: string;
  bytes: Buffer;
  isExecutable?: boolean;
}

export interface Message {
  /** At a `reset` the model's context began anew, with `text` as the summary of what came before. */
  role: 'user' | 'assistant' | 'tool' | 'reset';
  text: string;
  atMs?: number;
  calls?: { id: string; name: string; input: unknown }[];
  callId?: string;
  isError?: boolean;
  model?: string;
}

export interface Chat {
  /** `own`: the owner's, at the computer. `direct`: with one person, who may or may not be the owner. */
  kind: 'own' | 'direct' | 'group' | 'background';
  channel?: string;
  peer: string;
}

export interface SourceConversation {
  /** As the other product has it. */
  key: string;
  chat: Chat;
  title?: string;
  updatedAtMs: number;
  messages: Message[];
}

/** By our keys. The planner checks each value. */
export type Settings = Record<string, unknown>;

export interface SourceAgent {
  id: string;
  folder?: string;
  files: SourceFile[];
  settings: Settings;
  facts: Fact[];
  jobs: JobDefinition[];
  conversations: SourceConversation[];
}

/** A key's value, the variable that holds it, or both. */
export interface Key {
  value?: string;
  variable?: string;
}

export interface SourceProvider {
  name: string;
  api?: string;
  baseUrl?: string;
  key?: Key;
  models?: ModelFacts[];
}

export interface SourceTelegram {
  token?: Key;
  /** Numeric ids. */
  allowed: string[];
  /** The one whom the source itself calls its owner. */
  owner?: string;
  /** The source's id of the agent that answers. */
  agent?: string;
  settings: Settings;
}

/** What a product's own reader gives. The main agent is first. */
export interface Contents {
  agents: SourceAgent[];
  defaults: Settings;
  providers: SourceProvider[];
  telegram?: SourceTelegram;
  lastChat?: { channel: string; peer: string };
}

export interface Source extends Contents {
  product: Product;
  root: string;
  /** Keys that go by a variable's name, as in a `.env` file. */
  variables: Map<string, string>;
  /** Every key that was seen, whether it is imported or not. */
  secrets: string[];
  notes: string[];
  skipped: SkippedFile[];
}
