import { visitColumn } from '../../backup/leaks/purge.ts';
import { forgetInIndex } from '../search/forget.ts';
import type { Store } from '../search/store.ts';
import { mayTouch, type Subject } from './subject.ts';

export async function eraseFromIndex(store: Store, subject: Subject, changed: string[], turnIds: string[]) {
  // The index can also be behind on a file that has lost the line already.
  const paths = new Set(changed);
  const passages = { table: 'search_passages', column: 'text', key: 'path' };
  await visitColumn<string, string | null>(store.database, passages, (text, path) => {
    if (path && mayTouch(subject, text)) paths.add(path);
  });
  await forgetInIndex(store, { paths: [...paths], turnIds });
}
