// All of the app but its window: the tray, the gateway's life, the watcher and the backup.
import { alertOnBlocks } from '../api/block-alerts.ts';
import { callerOf } from '../api/dispatch.ts';
import { createHost, type Host } from '../api/host.ts';
import { withoutCommands } from '../contract/without-commands.ts';
import { logFailure } from '../platform/log.ts';
import { rest } from '../platform/pace.ts';
import { actionsOf } from './actions.ts';
import { copyErrorsToLog } from './log.ts';
import { setApplicationMenu } from './menu.ts';
import { notify } from './notify.ts';
import { followPreferences } from './preferences.ts';
import { followSituation } from './situation.ts';
import { superviseGateway, type Supervisor } from './supervisor.ts';
import { createTray } from './tray.ts';

/** Returns the function that stops it all. */
async function runInBackground(host: Host & { gateway: Supervisor }): Promise<() => Promise<void>> {
  const actions = actionsOf(host);
  // These come before any rest, so as to hear the gateway's first news.
  const tray = createTray(actions);
  const stopFollowing = followSituation(host, { show: tray.show, tell: followPreferences(host) });
  alertOnBlocks(host, (text) => notify(withoutCommands(text), { screen: 'context' }));
  host.onEvent(({ type }) => {
    // What kept the agent from running may just have been mended.
    if (type === 'config.changed')
      void host.gateway.status().then(({ state }) => state === 'failed' && actions.start());
  });
  await rest().then(() => setApplicationMenu(actions, host.paths));
  const { startKeeper } = await rest().then(() => import('../api/keeper.ts'));
  const stopKeeping = await rest().then(() => startKeeper(host));
  const stopWatching = (await import('../api/services/config.ts')).followConfig(host);
  return async () => {
    stopFollowing();
    await stopWatching();
    tray.destroy();
    await host.gateway.close();
    await stopKeeping();
  };
}

/** Loads what the page asks for first while it is still starting, in steps, so that the window can move meanwhile. */
async function warmUp(host: Host): Promise<void> {
  const call = callerOf(host);
  await rest().then(host.config);
  await rest().then(host.stateDatabase);
  const { stage } = await rest().then(() => call('agents.status', {}));
  if (stage === 'ready') await rest().then(() => call('sessions.list', { limit: 1 }));
}

/** The window's calls are answered at once. All else waits for `windowIsUp`, and leaves it the processor till then. */
export function startServices(windowIsUp: Promise<void>) {
  const host: Host & { gateway: Supervisor } = createHost((paths) =>
    superviseGateway(paths, {
      emit: (event) => host.emit(event),
      heldSecrets: () => host.secrets.held,
      mayStart: windowIsUp,
    }),
  );
  copyErrorsToLog(host.paths.gatewayLog);
  const background = windowIsUp.then(() => runInBackground(host));
  void host.gateway.start();
  // The page will show any failure itself.
  warmUp(host).catch(() => undefined);
  return {
    call: callerOf(host),
    host,
    close: () =>
      background
        .then((stop) => stop())
        .then(() => host.close())
        .catch((error: unknown) => logFailure('quitting', error)),
  };
}
export type Services = ReturnType<typeof startServices>;
