import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

/** Minifying drops the notices that the bundled packages' licences ask us to pass on, so they go beside the bundle. */
export const withLicences = (): Plugin => ({
  name: 'licences',
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
    const folders = modules.flatMap(
      (id) => /^[^\0].*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/'))?.[0] ?? [],
    );
    const notices = [...new Set(folders)].sort().map((folder) => {
      const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<
        string,
        string
      >;
      const files = globSync('{LICEN[CS]E,licen[cs]e,NOTICE}*', { cwd: folder });
      return [
        `# ${name} (${license})`,
        ...files.map((file) => readFileSync(join(folder, file), 'utf8')),
      ].join('\n\n');
    });
    if (notices.length > 0)
      this.emitFile({ type: 'asset', fileName: 'LICENCES.md', source: notices.join('\n\n') });
  },
});
