// What npm runs before it packs Apus, or installs it from a git URL.
import { cpSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import lock from '../package-lock.json' with { type: 'json' };
import { realPath } from '../src-main/platform/paths.ts';
import { buildParts } from './lib/bundles.ts';

// In a global install from git, npm replaces the package's half-filled folder with a link to its temporary
// clone, and later deletes the clone. This puts the folder back, with the dependencies that it held.
const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global_prefix: prefix } = process.env;
const target = join(prefix ?? '', process.platform === 'win32' ? '' : 'lib', 'node_modules', 'apus');
if (isFromGit && realPath(target) === realPath('.')) {
  unlinkSync(target);
  for (const [folder, entry] of Object.entries(lock.packages))
    if (folder && !('dev' in entry)) cpSync(folder, join(target, folder), { recursive: true });
}
await buildParts(['cli', 'gateway', 'renderer']);
