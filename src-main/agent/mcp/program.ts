// A server that is a program here. The SDK's own transport would leave it running if Apus were killed, and would
// not end the programs that it starts, so it runs under the watchdog that commands have.
import { spawn, type ChildProcess } from 'node:child_process';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { McpServer } from '../../contract/mcp.ts';
import { errorCode } from '../../platform/files.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import { endTree } from '../../platform/process-tree.ts';
import { watched } from '../sandbox/process.ts';

const GOODBYE_MS = 300;
const LAST_OUTPUT_MS = 1000;
const TOO_LARGE = '\nIts answer was larger than 10 MiB.';

/** In the words of the shell that starts it, or on Windows of Node. */
export const saysMissing = (complaint: string) =>
  /^sh: .*(not found|No such file)|^spawn .* ENOENT$/m.test(complaint);

/** On Windows the SDK ends only what it started itself, which for `npx` is a mere cmd.exe. */
class WindowsTransport extends StdioClientTransport {
  override async close(): Promise<void> {
    const { pid } = this;
    const closed = super.close().then(() => true);
    const hasEnded = await Promise.race([closed, sleep(GOODBYE_MS, false, { ref: false })]);
    if (pid && !hasEnded) endTree({ pid, exitCode: null }, 'SIGKILL');
    await closed;
  }
}

export function programTransport(server: McpServer, onComplaint: (text: string) => void): Transport {
  const { command = '', args = [] } = server;
  const program = command.startsWith('~') ? resolveUserPath(command) : command;
  const cwd = resolveUserPath(server.cwd ?? '~', homedir());
  const env = { ...getDefaultEnvironment(), ...server.env };
  if (process.platform === 'win32') {
    const transport = new WindowsTransport({ command: program, args, env, cwd, stderr: 'pipe' });
    transport.stderr?.on('data', (chunk) => onComplaint(String(chunk)));
    transport.onerror = (error) => {
      if (errorCode(error) === 'ENOENT') onComplaint(`\n${error.message}\n`);
      if (error.message.includes('exceeded maximum size')) onComplaint(TOO_LARGE);
    };
    return transport;
  }

  const buffer = new ReadBuffer();
  const closed = Promise.withResolvers<unknown>();
  let child: ChildProcess | undefined;
  const kill = () => child?.stdio[3]?.destroy();

  function receive(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      onComplaint(TOO_LARGE);
      child?.stdout?.off('data', receive).resume();
      return void kill();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Many servers print a greeting, which is no message.
      }
    }
  }

  const transport: Transport = {
    start() {
      const launch = watched({ program, args, env });
      child = spawn(launch.program, launch.args, {
        env,
        cwd,
        detached: true,
        stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      });
      for (const stream of child.stdio) stream?.on('error', () => undefined);
      child.stdout?.on('data', receive);
      child.stderr?.on('data', (chunk) => onComplaint(String(chunk)));
      child.on('error', () => onComplaint(`It could not be started in ${cwd}.`));
      child.once(
        'exit',
        () => (kill(), void sleep(LAST_OUTPUT_MS, undefined, { ref: false }).then(closed.resolve)),
      );
      child.once('close', closed.resolve);
      void closed.promise.then(() => {
        for (const stream of child?.stdio ?? []) stream?.destroy();
        transport.onclose?.();
      });
      return Promise.resolve();
    },
    send: (message) => Promise.resolve(void child?.stdin?.write(serializeMessage(message))),
    async close() {
      if (!child) return;
      child.stdin?.end();
      await Promise.race([closed.promise, sleep(GOODBYE_MS, undefined, { ref: false })]);
      kill();
      await closed.promise;
    },
  };
  return transport;
}
