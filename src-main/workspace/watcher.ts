import { basename, posix } from 'node:path';
import { watch } from 'chokidar';
import { statIfPresent } from '../platform/files.ts';
import { logFailure } from '../platform/log.ts';
import { isInside, relativeWithSlashes } from '../platform/paths.ts';
import { linkAt } from './guarded.ts';
import { locateIfAllowed } from './locate-if-allowed.ts';
import { resolveName } from './locate.ts';
import { abandonedCommands, isHeld, runningCommands } from './running-commands.ts';
import { inSlices } from './slices.ts';
import { isClutter, survey } from './walk.ts';
import { GATHER_MS, watchTree, type Watcher } from './watch-tree.ts';
import { isForeign, type Workspace } from './workspace.ts';

const LOOK_AGAIN_MS = 500;

/** It follows the name, so the file may be replaced, or not be there yet. */
function watchName(
  target: string,
  ignored: (path: string) => boolean,
  onChange: (files: string[]) => void,
): Watcher {
  const changed = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const report = () => {
    const files = [...changed];
    changed.clear();
    timer = undefined;
    onChange(files);
  };
  const watcher = watch(target, {
    ignored,
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
  })
    .on('all', (event, path) => {
      if (event === 'addDir' || event === 'unlinkDir') return;
      changed.add(path);
      timer ??= setTimeout(report, GATHER_MS);
    })
    .on('error', (error) => logFailure(`watching ${target}`, error));
  const ready = Promise.withResolvers<undefined>();
  watcher.once('ready', () => ready.resolve(undefined));
  return {
    ready: ready.promise,
    async close() {
      await watcher.close();
      clearTimeout(timer);
      if (changed.size > 0) report();
      ready.resolve(undefined);
    },
  };
}

const watchFiles: typeof watchName = (target, ...rest) =>
  (statIfPresent(target)?.isDirectory() ? watchTree : watchName)(target, ...rest);

export const watchFile = (file: string, onChange: () => void) => watchFiles(file, () => false, onChange);

/** Watches what a link leads to outside the workspace, and reports it under the link's name. */
function watchBehind(
  workspace: Workspace,
  link: string,
  onChange: (paths: string[]) => void,
): Watcher | undefined {
  const { real, brokenLink } = resolveName(workspace, link);
  if (brokenLink || isInside(workspace.root, real) || isForeign(workspace, real)) return undefined;
  // One file is watched even before it is trusted; nothing of it is read until then.
  if (!statIfPresent(real)?.isFile() && !locateIfAllowed(workspace, link)) return undefined;
  return watchFiles(
    real,
    (path) => isClutter(basename(path)),
    (files) => onChange(files.map((file) => posix.join(link, relativeWithSlashes(real, file)))),
  );
}

/** A change to a guarded file counts only once the running commands have ended, so it is reported again then. */
function repeatingHeld(workspace: Workspace, report: (paths: string[]) => void) {
  const held = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  function lookAgain(): void {
    const commands = runningCommands(workspace).length;
    if (commands > abandonedCommands(workspace).length) return;
    clearInterval(timer);
    timer = undefined;
    report([...held]);
    held.clear();
  }
  const logged = (work: () => void) => {
    try {
      work();
    } catch (error) {
      logFailure(`watching ${workspace.root}`, error);
    }
  };
  return {
    onChange: (paths: string[]): void => {
      logged(() => {
        for (const path of paths) if (isHeld(workspace, path)) held.add(path);
      });
      if (held.size > 0) timer ??= setInterval(() => logged(lookAgain), LOOK_AGAIN_MS);
      report(paths);
    },
    stop: () => clearInterval(timer),
  };
}

/** The folder need not exist yet. */
export function watchWorkspace(workspace: Workspace, report: (paths: string[]) => void): Watcher {
  const { root } = workspace;
  const { onChange, stop } = repeatingHeld(workspace, report);
  const nested = workspace.foreign.filter((other) => isInside(root, other) && isForeign(workspace, other));
  const behindLinks = new Map<string, Watcher | undefined>();
  let following = Promise.resolve();
  const follow = (find: () => Promise<string[]> | string[]) =>
    (following = following
      .then(async () => {
        for (const path of await find()) {
          await behindLinks.get(path)?.close();
          behindLinks.delete(path);
          if (linkAt(workspace, path)) behindLinks.set(path, watchBehind(workspace, path, onChange));
          await behindLinks.get(path)?.ready;
        }
      })
      .catch((error: unknown) => logFailure(`watching the links in ${root}`, error)));
  const watcher = watchFiles(
    root,
    (path) => isClutter(basename(path)) || nested.some((other) => isInside(other, path)),
    (files) => {
      const paths = files.map((file) => relativeWithSlashes(root, file));
      void follow(() => paths);
      onChange(paths);
    },
  );
  const linksFollowed = follow(async () => (await inSlices(survey(workspace))).links);
  return {
    ready: watcher.ready.then(() => linksFollowed),
    async close() {
      await watcher.close();
      await following;
      for (const each of behindLinks.values()) await each?.close();
      stop();
    },
  };
}
