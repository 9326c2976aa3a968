// Which tools an audience gets, and how a call is checked and run.
import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import * as z from 'zod';
import { describeIssue, type Audience } from '../../contract/common.ts';
import { toFailure } from '../../contract/error.ts';
import { isMemory } from '../../workspace/file-map.ts';
import { leadsToStanding } from '../../workspace/review-rules.ts';
import type { ApprovalRequest } from '../approvals.ts';
import type { Loop } from '../loop.ts';
import { reachOf } from '../reach.ts';
import { refreshCopy } from '../sandbox/workspace-copy.ts';
import { exec } from './exec.ts';
import { factTools } from './fact-tools.ts';
import { grep } from './grep.ts';
import { memorySave } from './memory-save.ts';
import { move, remove } from './moving.ts';
import { outsideTools } from './outside.ts';
import { list, read } from './reading.ts';
import { findTarget } from './target.ts';
import type { Tool, ToolKind, ToolScope } from './tool.ts';
import { carryUntrusted } from './untrusted.ts';
import { edit, write } from './writing.ts';

const standardTools = {
  read,
  write,
  edit,
  list,
  grep,
  move,
  delete: remove,
  exec,
  memory_save: memorySave,
  ...factTools,
};

const forTasks = (kind: ToolKind) => (['memory', 'messages', 'schedules'].includes(kind) ? 'no' : 'yes');

const policies: Record<Audience, (kind: ToolKind) => 'yes' | 'ask' | 'no'> = {
  main: () => 'yes',
  group: () => 'no',
  subagent: forTasks,
  cron: forTasks,
  background: (kind) => (['memory', 'reading', 'messages'].includes(kind) ? 'yes' : 'ask'),
};

/** `always` covers the same file, or for a tool that names none, the very same call. */
function requestToUse(name: string, input: unknown, { cwd }: ToolScope): ApprovalRequest {
  const subject = input instanceof Object && 'path' in input ? String(input.path) : JSON.stringify(input);
  return {
    question: `Let a background run use ${name}?`,
    detail: JSON.stringify(input, null, 2),
    needs: [{ key: ['tool', name, cwd, subject], allows: `Background runs may use ${name}: ${subject}` }],
  };
}

/** Memory is a background run's own to keep, and its change to an instruction waits for the owner anyway. */
async function needsNoApproval(tool: Tool, input: unknown, scope: ToolScope): Promise<boolean> {
  if (tool !== write && tool !== edit) return false;
  const { location } = findTarget(await reachOf(scope), (input as { path: string }).path, 'write');
  if (!location) return false;
  return leadsToStanding(scope.workspace, location) || [location.path, location.ledgerPath].every(isMemory);
}

/** A null is taken for an argument left out, but saying so in the schema would double its size. */
function withoutNull({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  const [first, second] = jsonSchema.anyOf ?? [];
  if (second?.type !== 'null') return;
  delete jsonSchema.anyOf;
  Object.assign(jsonSchema, first);
}

const schemas = new WeakMap<Tool['input'], object>();

function definitionOf([name, { description, input }]: [string, Tool]): LanguageModelV4FunctionTool {
  const inputSchema = schemas.get(input) ?? {
    ...z.toJSONSchema(input, { io: 'input', target: 'draft-7', override: withoutNull }),
    $schema: undefined,
  };
  schemas.set(input, inputSchema);
  return { type: 'function', name, description, inputSchema };
}

/** `more` are this turn's own tools. The audience's policy applies to them too. */
export function toolbox(scope: ToolScope, more: Record<string, Tool> = {}): Pick<Loop, 'tools' | 'runTool'> {
  const policy = policies[scope.audience];
  const all = Object.entries<Tool>({ ...standardTools, ...outsideTools(scope.workspace.config), ...more });
  const tools = new Map(all.filter(([, { kind }]) => policy(kind) !== 'no'));
  carryUntrusted(scope);
  let copied: Promise<void> | undefined;
  return {
    tools: [...tools].map(definitionOf),
    async runTool({ name, input }) {
      const tool = tools.get(name);
      if (!tool) return { status: 'failed', output: `There is no tool called ${name} here.` };
      const checked = tool.input.safeParse(input);
      if (!checked.success)
        return { status: 'failed', output: `Wrong arguments. ${describeIssue(checked.error)}` };
      try {
        if (policy(tool.kind) === 'ask' && !(await needsNoApproval(tool, checked.data, scope)))
          await scope.approve(requestToUse(name, checked.data, scope));
        await (copied ??= refreshCopy(scope));
        const result = await tool.run(checked.data, scope);
        if (typeof result === 'string') return { status: 'done', output: result };
        return 'proposed' in result
          ? { status: 'proposed', output: result.proposed }
          : { status: 'done', ...result };
      } catch (error) {
        return { status: 'failed', output: toFailure(error).message };
      } finally {
        carryUntrusted(scope);
      }
    },
  };
}
