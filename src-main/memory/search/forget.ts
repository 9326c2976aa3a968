// Takes what the owner has had forgotten out of the index, and out of its pages on the disk.
import { pace } from '../../backup/pace.ts';
import { dropFile, lookAgain } from './refresh.ts';
import { mergePages, whileLocked, writeInSlices, type Store } from './store.ts';
import { folded } from './terms.ts';

const TURNS_AT_ONCE = 50;

export interface Forgotten {
  /** Files that held it. They are read again at the next search. */
  paths: string[];
  /** These turns, and any that holds one of the phrases, are never searched again. Their transcripts stay. */
  turnIds: string[];
  phrases: string[];
}

export const forgetInIndex = (store: Store, { paths, turnIds, phrases }: Forgotten) =>
  whileLocked(store, async () => {
    const { database } = store;
    const sought = phrases
      .map((phrase) => folded(JSON.stringify(phrase.replace(/[\s.!。]+$/, '')).slice(1, -1)))
      .filter(Boolean);
    const turns: number[] = [];
    for (let after: number | undefined = 0; after !== undefined; await pace()) {
      const rows: { position: number; id: string; body: string }[] = database.all(
        `SELECT position, id, body FROM turns WHERE position > ? ORDER BY position LIMIT ${TURNS_AT_ONCE}`,
        after,
      );
      for (const { position, id, body } of rows) {
        const said = folded(body);
        if (turnIds.includes(id) || sought.some((phrase) => said.includes(phrase))) turns.push(position);
      }
      after = rows.at(-1)?.position;
    }
    lookAgain(database);
    await writeInSlices(database, [
      ...paths.flatMap((path) => [...dropFile(database, path)]),
      ...turns.map((turn) => () => {
        database.run(
          'INSERT OR IGNORE INTO search_left_out SELECT position FROM turns WHERE position = ?',
          turn,
        );
        database.run('DELETE FROM search_passages WHERE turn = ?', turn);
      }),
    ]);
    await mergePages(database);
    database.get('PRAGMA wal_checkpoint(TRUNCATE)');
  });
