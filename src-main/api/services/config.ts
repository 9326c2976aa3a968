import { watchFile } from '../../workspace/watcher.ts';
import type { Service } from './service.ts';

/** Tells of edits to the config by hand. Each process that stays runs one. */
export const followConfig: Service = (host) => {
  const watcher = watchFile(host.paths.config, () => host.emit({ type: 'config.changed' }));
  return () => watcher.close();
};
