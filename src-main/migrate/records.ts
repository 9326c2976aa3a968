// What earlier imports brought over.
import { existsSync } from 'node:fs';
import type { Product } from '../contract/migrate.ts';
import { putRows } from '../doctor/plan/row-step.ts';
import type { Step } from '../doctor/plan/step.ts';
import type { Database } from '../platform/sqlite.ts';
import type { ImportSite } from './plan/planning.ts';

export interface ImportRecord {
  id: string;
  product: Product;
  source: string;
  ownsDefaults: number;
  finishedAt: string | null;
}

/** Merely looking makes no database. */
export const sharedDatabase = (site: ImportSite): Database | undefined =>
  existsSync(site.paths.database) ? site.stateDatabase() : undefined;

/** Newest first. */
export const listImports = (site: ImportSite): ImportRecord[] =>
  sharedDatabase(site)?.all(
    'SELECT id, product, source, owns_defaults AS ownsDefaults, finished_at AS finishedAt FROM imports ORDER BY rowid DESC',
  ) ?? [];

export const saveImport = ({ id, product, source, ownsDefaults, finishedAt }: ImportRecord): Step =>
  putRows(
    { table: 'imports', key: ['id'] },
    () => [{ id, product, source, owns_defaults: ownsDefaults, finished_at: finishedAt }],
    'It notes the import.',
  );

type Kind = 'agent' | 'file' | 'history' | 'job' | 'fact' | 'conversation' | 'setting' | 'key';

export interface Items {
  /** As they last came over. */
  earlier: ReadonlyMap<string, string>;
  /** Put it after the step that brings them. `now` is read then, so that step can take out what failed. */
  save(now: Map<string, string>): Step;
}

export function itemsOf(site: ImportSite, importId: string, kind: Kind, agent = ''): Items {
  const rows = sharedDatabase(site)?.all<{ name: string; value: string }>(
    'SELECT name, value FROM imported_items WHERE import_id = ? AND agent = ? AND kind = ?',
    ...[importId, agent, kind],
  );
  return {
    earlier: new Map(rows?.map(({ name, value }) => [name, value])),
    save: (now) =>
      putRows(
        { table: 'imported_items', key: ['import_id', 'agent', 'kind', 'name'] },
        () => [...now].map(([name, value]) => ({ import_id: importId, agent, kind, name, value })),
        'It notes what came over.',
      ),
  };
}
