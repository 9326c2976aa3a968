import { knownSources, undoable } from '../../migrate/choose-source.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';

// Onboarding only looks, so the readers load when there is something to read.
const importing = () => import('../../migrate/import.ts');

function announce(host: Host): void {
  host.emit({ type: 'config.changed' });
  host.emit({ type: 'channels.changed' });
  for (const { id: agentId } of host.agents()) {
    host.emit({ type: 'files.changed', agentId, paths: [] });
    for (const type of ['backup.changed', 'memory.changed', 'jobs.changed'] as const)
      host.emit({ type, agentId });
  }
}

export const handlers: Handlers<'migrate'> = {
  'migrate.find': (_, host) => ({ sources: knownSources(host), undoable: undoable(host) }),
  'migrate.plan': async (request, host) => (await importing()).previewImport(host, request),
  'migrate.run': async (request, host) =>
    (await importing()).runImport(host, request).finally(() => announce(host)),
  'migrate.undo': async (_, host) => (await importing()).undoImport(host).finally(() => announce(host)),
};
