// Tells the owner as soon as a file is kept from the agent, without waiting for the next turn.
import type { Host } from './host.ts';

/** Returns the function that stops it. Each block is told once, for as long as it lasts. */
export function alertOnBlocks(host: Host, tell: (message: string) => void): () => void {
  const told = new Map<string, string[]>();

  async function look(agentId: string): Promise<void> {
    const { buildContext, noticesOf } = await import('../context/gather.ts');
    const notices = noticesOf(await buildContext(host.workspace(agentId), { audience: 'main' }));
    for (const notice of notices) if (!told.get(agentId)?.includes(notice)) tell(notice);
    told.set(agentId, notices);
  }

  return host.onEvent((event) => {
    // A workspace that cannot be read at all has its own screen and finding.
    if (event.type === 'files.changed') look(event.agentId).catch(() => undefined);
  });
}
