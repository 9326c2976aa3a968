// One MCP server, from its start to its end.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { McpServer } from '../../contract/mcp.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { fillSecrets } from '../fill-secrets.ts';
import { masked } from '../tools/command-output.ts';
import { bounded, stopped } from '../web/bounds.ts';
import { programTransport, saysMissing } from './program.ts';

const DEFAULT_SECONDS = 60;
const GOODBYE_MS = 300;
const MAX_TOOLS = 1000;
const MAX_LIST_PAGES = 50;

interface Filled {
  server: McpServer;
  used: Record<string, string>;
}

export async function withSecrets(settings: McpServer, secrets: Pick<Secrets, 'find'>): Promise<Filled> {
  const used: Record<string, string> = {};
  const fill = (text: string) => fillSecrets(text, secrets, used);
  const fillEach = async (texts: Record<string, string> = {}) =>
    Object.fromEntries(
      await Promise.all(Object.entries(texts).map(async ([name, text]) => [name, await fill(text)] as const)),
    );
  const server = {
    ...settings,
    url: settings.url && (await fill(settings.url)),
    args: await Promise.all((settings.args ?? []).map(fill)),
    env: await fillEach(settings.env),
    headers: await fillEach(settings.headers),
  };
  return { server, used };
}

/** Masking a short word or a folder would only spoil the results. */
function worthMasking({ used }: Filled): Record<string, string> {
  const values = Object.entries(used).map(
    ([name, value]) => [name, value.replace(/^(Bearer|Basic) +/i, '')] as const,
  );
  return Object.fromEntries(
    values.filter(([, value]) => value.length >= 8 && !/^(~|\/[a-zA-Z]+\/)/.test(value)),
  );
}

export const asksFirst = ({ trust }: McpServer, { annotations }: Tool) =>
  !trust && annotations?.readOnlyHint !== true;

function httpTransport({ url = '', headers }: McpServer, onBreak: (error: unknown) => void) {
  if (!URL.canParse(url)) throw new ApusError('config_invalid', "The server's url is not an address.");
  async function* watchedBody(body: Response['body'], isAnswer: boolean) {
    try {
      yield* bounded(body);
    } catch (error) {
      // The SDK would go on waiting for the rest of an answer.
      if (isAnswer) onBreak(error);
      throw error;
    }
  }
  return new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    redirectPolicy: 'same-origin',
    async fetch(address, request) {
      const answer = await fetch(address, request);
      if (!answer.ok || !answer.body) return answer;
      return new Response(ReadableStream.from(watchedBody(answer.body, request?.method === 'POST')), answer);
    },
  });
}

export function connect(name: string, filled: Filled) {
  const { server } = filled;
  const seconds = server.timeoutSeconds ?? DEFAULT_SECONDS;
  const timeout = seconds * 1000;
  const mask = (text: string) => masked(text, worthMasking(filled));
  const client = new Client({ name: 'apus', version: '1' });
  let [complaint, hasEnded, isInDoubt] = ['', false, false];
  const note = (text: string) => void (complaint = (complaint + text).slice(-4000));
  const transport = server.url
    ? httpTransport(server, (error) => (note(toFailure(error).message), void close()))
    : programTransport(server, note);
  client.onclose = () => void (hasEnded = true);
  let closing: Promise<void> | undefined;
  async function leave(): Promise<void> {
    // A remote server keeps a session, and whatever it opened for it, until it is told.
    if (transport instanceof StreamableHTTPClientTransport && !isInDoubt) {
      const told = transport.terminateSession().catch(() => undefined);
      await Promise.race([told, sleep(GOODBYE_MS, undefined, { ref: false })]);
    }
    await transport.close();
  }
  const close = () => (closing ??= leave());
  const ready = client.connect(transport, { timeout });
  ready.catch(() => (hasEnded = true));

  function whyFailed(error: unknown): string {
    const code: unknown =
      error instanceof McpError || error instanceof StreamableHTTPError ? error.code : undefined;
    if (code === ErrorCode.RequestTimeout) return `did not answer in ${seconds} seconds.`;
    if (code === 401 || code === 403)
      return 'refused the key, or needs one. Add it again with the right key.';
    // From its revision of 2026-07-28 on, MCP has no greeting. Most servers still answer one.
    if (!client.getServerVersion() && /-32022|protocol.version|2026-07-28/i.test(String(error)))
      return 'speaks only a newer MCP than Apus does. Let it accept the version 2025-11-25, or use an earlier release of it.';
    if (!client.getServerVersion() && (code === 404 || code === 405))
      return 'does not answer MCP at that address. It usually ends in /mcp; the older kind, ending in /sse, is not supported.';
    if (!client.getServerVersion() && saysMissing(complaint))
      return `needs the program ${server.command}, which was not found. Install it, or give its whole path.`;
    if (code === ErrorCode.ConnectionClosed)
      return `ended before it had answered. It is started again on the next use. ${mask(complaint).trim().slice(-500)}`;
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    if (cause?.code) return `could not be reached (${cause.code}). Check that it is running.`;
    return `failed: ${mask(toFailure(error).message).slice(0, 2000)}`;
  }

  async function ask<Result>(
    stop: AbortSignal,
    work: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const giveUp = Promise.withResolvers<never>();
    const cancel = new AbortController();
    const onStop = () => (cancel.abort(), giveUp.reject(stopped()));
    stop.addEventListener('abort', onStop);
    if (stop.aborted) onStop();
    try {
      return await Promise.race([giveUp.promise, ready.then(() => work({ timeout, signal: cancel.signal }))]);
    } catch (error) {
      // An error in the protocol's own words is an answer, from a server that is well.
      const unwell: number[] = [ErrorCode.RequestTimeout, ErrorCode.ConnectionClosed];
      isInDoubt ||= hasEnded || !(error instanceof McpError) || unwell.includes(error.code);
      throw stop.aborted
        ? stopped()
        : new ApusError('remote_failed', `The server ${name} ${whyFailed(error)}`.trim());
    } finally {
      stop.removeEventListener('abort', onStop);
    }
  }

  // Plain requests: the client's own methods would compile each output schema, on this thread.
  async function listTools(options: RequestOptions): Promise<Tool[]> {
    const tools: Tool[] = [];
    if (!client.getServerCapabilities()?.tools) return tools;
    let cursor: string | undefined;
    for (let page = 0; page < MAX_LIST_PAGES && tools.length < MAX_TOOLS; page++) {
      const listed = await client.request(
        { method: 'tools/list', params: { cursor } },
        ListToolsResultSchema,
        options,
      );
      tools.push(...listed.tools.slice(0, MAX_TOOLS - tools.length));
      if (!(cursor = listed.nextCursor)) break;
    }
    return tools;
  }

  let hasAnswered = false;
  return {
    filled,
    mask,
    close,
    hasEnded: () => hasEnded,
    isInDoubt: () => isInDoubt,
    /** It answered once and has failed since, as when a remote server has restarted and forgotten the session. */
    isStale: () => hasAnswered && isInDoubt,
    tools: (stop: AbortSignal) => ask(stop, listTools).then((tools) => ((hasAnswered = true), tools)),
    call: (tool: string, input: Record<string, unknown>, stop: AbortSignal) =>
      ask(stop, (options) =>
        client.request(
          { method: 'tools/call', params: { name: tool, arguments: input } },
          CallToolResultSchema,
          options,
        ),
      ),
  };
}
export type Connection = ReturnType<typeof connect>;
