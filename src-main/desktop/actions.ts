// What the tray and the menus can do without the window.
import { callerOf } from '../api/dispatch.ts';
import type { Host } from '../api/host.ts';
import { toFailure } from '../contract/error.ts';
import { withoutCommands } from '../contract/without-commands.ts';
import { notify } from './notify.ts';

async function backUpAll(host: Host): Promise<void> {
  const call = callerOf(host);
  let leftOut = 0;
  for (const { id: agentId } of host.agents()) {
    leftOut += (await call('backup.now', { agentId })).skipped.length;
    if ((await call('remote.status', { agentId })).remote) await call('remote.sync', { agentId });
  }
  notify(
    leftOut > 0 ? 'Backed up, but not everything. See Backup in Apus.' : 'Your workspace is backed up.',
    {
      screen: 'backup',
    },
  );
}

const told = (act: () => Promise<unknown>) => () =>
  void act().catch((error: unknown) =>
    notify(withoutCommands(toFailure(error).message), { screen: 'doctor' }),
  );

export const actionsOf = (host: Host) => ({
  start: told(() => host.gateway.start()),
  stop: told(() => host.gateway.stop()),
  restart: told(() => host.gateway.stop().then(() => host.gateway.start())),
  backUp: told(() => backUpAll(host)),
});
export type Actions = ReturnType<typeof actionsOf>;
