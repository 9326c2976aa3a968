import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// A folder may import from its own row and the rows below it.
const layers = [
  ['desktop', 'gateway', 'cli'],
  ['api'],
  ['doctor', 'migrate'],
  ['automation', 'channels'],
  ['agent'],
  ['context'],
  ['memory', 'skills', 'backup'],
  ['workspace'],
  ['config'],
  ['platform'],
  ['contract'],
];
const folders = (names) => names.map((name) => `./src-main/${name}`);
const zones = [
  ...layers.slice(1).map((row, above) => ({
    target: folders(row),
    from: folders(layers.slice(0, above + 1).flat()),
    message: 'Imports point down the layers; see docs/architecture.md.',
  })),
  { target: folders(['gateway', 'cli']), from: './src-main/desktop', message: 'These run without Electron.' },
  { target: './src-main', from: './src-renderer' },
  {
    target: './src-renderer',
    from: './src-main',
    except: ['./contract'],
    message: 'The window may import only the contract.',
  },
];

export default defineConfig(
  { ignores: ['dist', 'release', 'test-results'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src-main/**/*.ts', 'scripts/**/*.ts'],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ['src-main/**', 'src-renderer/**'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js'] })],
    },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
    },
  },
  {
    files: ['src-main/**', 'src-renderer/**'],
    ignores: ['src-main/desktop/**'],
    rules: {
      'no-restricted-imports': ['error', { name: 'electron', message: 'Only desktop/ imports Electron.' }],
    },
  },
  { files: ['src-renderer/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
);
