// Takes what the owner has had forgotten out of the index, and out of its pages on the disk.
import { emptyLog } from '../../platform/sqlite-thread.ts';
import { dropFile, lookAgain } from './refresh.ts';
import { mergePages, whileLocked, writeInSlices, type Store } from './store.ts';

export interface Forgotten {
  /** Files that held it. They are read again at the next search. */
  paths: string[];
  /** These are never searched again. Their transcripts stay. */
  turnIds: string[];
}

export const forgetInIndex = (store: Store, { paths, turnIds }: Forgotten) =>
  whileLocked(store, async () => {
    const { database } = store;
    lookAgain(database);
    await writeInSlices(database, [
      ...paths.flatMap((path) => [...dropFile(database, path)]),
      ...turnIds.map((id) => () => {
        database.run('INSERT OR IGNORE INTO search_left_out SELECT position FROM turns WHERE id = ?', id);
        database.run(
          'DELETE FROM search_passages WHERE turn = (SELECT position FROM turns WHERE id = ?)',
          id,
        );
      }),
    ]);
    await mergePages(database);
    await emptyLog(database);
  });
