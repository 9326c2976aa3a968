// The interface's own files, and what a page made of them may do.
import { packagePath } from './paths.ts';

export const pageFolder = () => packagePath('dist', 'renderer');

// Monaco and Svelte both set styles inline.
export const CONTENT_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "font-src 'self' data:; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
