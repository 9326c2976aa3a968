import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { withLicences } from './scripts/lib/licences.ts';

export default defineConfig({
  root: 'src-renderer',
  base: './',
  plugins: [svelte({ configFile: false }), withLicences()],
  logLevel: 'warn',
  worker: { format: 'es' },
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    target: 'chrome140',
    reportCompressedSize: false,
    // Monaco is one large chunk, loaded when the editor first opens.
    chunkSizeWarningLimit: 5000,
    // Each file is a round trip to the main process, so all that the start needs is one.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } } },
    modulePreload: { polyfill: false },
  },
});
