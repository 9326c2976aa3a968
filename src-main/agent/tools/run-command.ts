import { ApusError } from '../../contract/error.ts';
import { recordCommand } from '../../workspace/command-changes.ts';
import { grantedKeys } from '../grants.ts';
import { isSandboxed, reachesMemory, reachOf } from '../reach.ts';
import { checkedFolder } from '../runtime-folder.ts';
import { confinementOf } from '../sandbox/confinement.ts';
import { createProxy, hostNamed } from '../sandbox/proxy.ts';
import { plainEnvironment, runSandboxed, runUnsandboxed, sandboxState } from '../sandbox/sandbox.ts';
import { recoverStranded } from '../sandbox/stranded.ts';
import { masked, namedFiles, sandboxAdvice, shownOutput, whyFailed } from './command-output.ts';
import { hostsGrantedTo, requestFor } from './command-request.ts';
import type { ToolResult, ToolScope } from './tool.ts';

const MAX_COMMAND_BYTES = 100_000;
const MAX_HOSTS = 20;
const MOUNTED =
  'Here a command cannot remove, rename or replace what is at the top of the workspace. Use the edit, move or delete tool.';

export interface CommandInput {
  command: string;
  hosts?: string[] | null;
  skill?: string | null;
  unsandboxed?: boolean | null;
}

function check({ command, hosts, unsandboxed }: CommandInput, scope: ToolScope): void {
  if (!command.trim() || command.includes('\0'))
    throw new ApusError('invalid_input', 'The command is empty, or is not text.');
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw new ApusError('too_large', 'A command can have at most 100,000 bytes. Write it to a file first.');
  // cmd.exe would run the first line alone, and say nothing of the rest.
  if (process.platform === 'win32' && command.trim().includes('\n'))
    throw new ApusError(
      'invalid_input',
      'Here a command is one line. Join its parts with &&, or write it to a .cmd file.',
    );
  if (hosts && hosts.length > MAX_HOSTS) throw new ApusError('too_large', `Name at most ${MAX_HOSTS} hosts.`);
  if (unsandboxed && isSandboxed(scope) && !reachesMemory(scope.audience))
    throw new ApusError('forbidden', 'Only a conversation with the owner can ask to leave the sandbox.');
}

async function valuesOf(variables: string[], { secrets }: ToolScope): Promise<Record<string, string>> {
  const values: Record<string, string> = {};
  for (const name of variables) {
    const value = await secrets.find(name);
    if (!value)
      throw new ApusError('not_found', `${name} is not set. Your owner can run "apus secrets set ${name}".`);
    values[name] = value;
  }
  return values;
}

export async function runCommand(input: CommandInput, scope: ToolScope): Promise<ToolResult> {
  const { workspace, audience, cwd, by, signal } = scope;
  const { command } = input;
  check(input, scope);
  const skill = input.skill
    ? await (await import('./skill-needs.ts')).skillNamed(workspace, input.skill)
    : undefined;
  const granted = skill ? hostsGrantedTo(skill.folder, grantedKeys(workspace, audience)) : [];
  const hosts = [...new Set([...granted, ...(input.hosts ?? []).map(hostNamed)])];
  const isConfined = isSandboxed(scope) && !input.unsandboxed && (await sandboxState()).works;
  await scope.approve(requestFor({ command, cwd, isConfined, hosts, skill }));

  await recoverStranded(workspace);
  const values = await valuesOf(skill?.variables ?? [], scope);
  // An earlier command may have removed the folder, or put a link in its place.
  if (!scope.copy && cwd !== workspace.root && checkedFolder(workspace, cwd) !== cwd)
    throw new ApusError('forbidden', `${cwd} has become a link, so nothing was run.`);
  const toRun = { text: command, cwd, env: { ...plainEnvironment(), ...values } };
  const { timeoutSeconds } = workspace.config.tools.exec;
  const limits = { timeoutMs: timeoutSeconds * 1000, signal };
  const proxy = isConfined && hosts.length > 0 ? createProxy(hosts) : undefined;
  if (proxy || !isConfined) by.untrusted = true;
  const { result, changed, proposed } = await recordCommand(workspace, by, async () =>
    isConfined
      ? runSandboxed(toRun, { ...(await confinementOf(await reachOf(scope), by)), proxy }, limits)
      : runUnsandboxed(toRun, limits),
  ).finally(() => proxy?.close());

  const output = shownOutput(result, values);
  const failure = whyFailed(result, timeoutSeconds);
  const refused = [...(proxy?.refused ?? [])];
  const isScreened = isConfined && !scope.copy && !reachesMemory(audience);
  const notes = [
    failure,
    isConfined && (failure || refused.length > 0) && sandboxAdvice(output, refused),
    isScreened && output.includes('Device or resource busy') && MOUNTED,
    changed.length > 0 && `Changed in the workspace: ${namedFiles(changed)}.`,
    proposed.length > 0 && `Taken back until your owner approves: ${namedFiles(proposed)}. Tell them so.`,
  ].flatMap((note) => (note ? `[${masked(note, values)}]` : []));
  const text = [output || '(no output)', ...notes].join('\n');
  if (proposed.length > 0) return (scope.onProposal(), { proposed: text });
  if (failure) throw new Error(text);
  return text;
}
