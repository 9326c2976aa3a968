// Texts that the scan has found clean are remembered by their hash, so that a new process need not scan a
// whole workspace again before its first reply.
import { statSync } from 'node:fs';
import manifest from '../../package.json' with { type: 'json' };
import type { Steps } from '../contract/steps.ts';
import type { Database } from '../platform/sqlite.ts';
import { sha256 } from '../platform/text.ts';
import { scanning, type Flag } from './scan/scan.ts';

const MAX_VERDICTS = 30_000;

// A verdict holds only for the rules that gave it, and any new build may have new rules.
const build = `${manifest.version} ${statSync(import.meta.filename).mtimeMs}`;

const unsaved = new Set<string>();

export function* scanUnlessKnown(database: Database, text: string): Steps<Flag[]> {
  const key = sha256(`${build}\n${text}`);
  if (database.get('SELECT 1 FROM clean_texts WHERE key = ?', key)) return [];
  const flags = yield* scanning(text);
  if (flags.length === 0) unsaved.add(key);
  return flags;
}

/** Called after a batch of scans, so that they cost one write. */
export function saveVerdicts(database: Database): void {
  if (unsaved.size === 0) return;
  try {
    database.transaction(() => {
      for (const key of unsaved) database.run('INSERT OR IGNORE INTO clean_texts VALUES (?)', key);
      database.run(
        'DELETE FROM clean_texts WHERE rowid <= (SELECT max(rowid) FROM clean_texts) - ?',
        MAX_VERDICTS,
      );
    });
  } catch {
    // On a full disk, say, the texts are simply scanned again next time.
  }
  unsaved.clear();
}
