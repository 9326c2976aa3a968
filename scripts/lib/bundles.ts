// Bundles each entry point into dist/.
import { chmodSync, copyFileSync, globSync, statSync, writeFileSync } from 'node:fs';
import type { BuildOptions, Plugin } from 'rolldown';
import { withLicences } from './licences.ts';

async function bundle(folder: string, input: Record<string, string>, output: BuildOptions['output'] = {}) {
  const { build } = await import('rolldown');
  await build({
    input,
    platform: 'node',
    plugins: [withLicences()],
    // What one entry point loads lazily, another needs at once.
    checks: { ineffectiveDynamicImport: false },
    external: ['electron', 'better-sqlite3', 'keytar'],
    resolve: { mainFields: ['module', 'main'] },
    output: { dir: `dist/${folder}`, cleanDir: true, minify: true, ...output },
  });
  writeFileSync(
    `dist/${folder}/package.json`,
    JSON.stringify({ type: output.format === 'cjs' ? 'commonjs' : 'module' }),
  );
}

// Importing one of Node's own modules loads all that it could need, where requiring it does not.
const quickToStart = { format: 'cjs', dynamicImportInCjs: false } as const;

// Most commands use neither of these, and loading them takes a tenth of a quick command's time.
const loadingLate: Plugin = {
  name: 'loading-late',
  renderChunk: (code) =>
    code.replace(
      /require\("node:(crypto|child_process)"\)/g,
      // As a prototype, since the bundler copies a module that is imported whole.
      'Object.create(new Proxy({}, { get: (_, name) => $&[name] }))',
    ),
};

/** The thread that reads pages and PDFs, beside each entry point that runs turns. */
const bundleReader = (folder: string) =>
  bundle(`${folder}/reader`, { main: 'src-main/agent/web/reader-thread.ts' });

/** The process that runs the search model, for every entry point. Its runtime looks for these files beside it. */
async function bundleMeaning() {
  await bundle('meaning', { main: 'src-main/memory/meaning/model-process.ts' });
  for (const file of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'])
    copyFileSync(new URL(import.meta.resolve(`onnxruntime-web/${file}`)), `dist/meaning/${file}`);
}

const parts: Record<string, () => Promise<unknown>> = {
  async cli() {
    await bundle('cli', { apus: 'src-main/cli/main.ts' }, { ...quickToStart, plugins: [loadingLate] });
    chmodSync('dist/cli/apus.js', 0o755);
    await bundleReader('cli');
    await bundleMeaning();
  },
  gateway: () =>
    bundle('gateway', { main: 'src-main/gateway/main.ts' }, quickToStart).then(() => bundleReader('gateway')),
  async desktop() {
    await bundle('desktop', { main: 'src-main/desktop/main.ts' }, quickToStart);
    // A sandboxed preload cannot be an ES module.
    await bundle(
      'preload',
      { main: 'src-main/desktop/preload.ts' },
      { format: 'cjs', entryFileNames: '[name].cjs' },
    );
  },
  renderer: async () => (await import('vite')).build({ configFile: 'vite.config.ts' }),
};

export async function buildParts(names = Object.keys(parts)): Promise<void> {
  for (const name of names) {
    const buildPart = parts[name];
    if (!buildPart)
      throw new Error(`Nothing is called "${name}". The parts are: ${Object.keys(parts).join(', ')}.`);
    await buildPart();
  }
}

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Builds only the parts that are older than the source. */
export async function buildStaleParts(names = Object.keys(parts)): Promise<void> {
  const sourceChangedAt = Math.max(
    ...globSync(['src-*/**', 'package*.json', 'vite.config.ts']).map(changedAt),
  );
  const stale = names.filter(
    (name) => Math.max(0, ...globSync(`dist/${name}/*.{js,html}`).map(changedAt)) < sourceChangedAt,
  );
  if (stale.length > 0) console.error('Building…');
  await buildParts(stale);
}
