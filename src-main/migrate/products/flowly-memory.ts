// Flowly's two memory databases, as facts.
import { join } from 'node:path';
import { factStates, type Fact } from '../../contract/facts.ts';
import { toFact } from '../read/facts.ts';
import type { SourceFolder, Tables } from '../read/folder.ts';
import { number, text, timeMs, type Fields } from '../read/loose.ts';

const LIVE_CONFIDENCE = 0.8;

function fromItems(folder: SourceFolder, items: Fields[]): Fact[] {
  const secret = items.filter((item) => item.privacy_level === 'secret');
  // Their words are also taken out wherever else they stand: in a note, a chat or an old commit.
  for (const item of secret) folder.secrets.add(text(item.text)?.trim() ?? '');
  if (secret.length > 0)
    folder.leaveOut(
      `Memories marked secret (${secret.length})`,
      'They must reach no prompt, so they stay in Flowly.',
    );
  return items.flatMap((item) => {
    if (item.privacy_level === 'secret') return [];
    return toFact(item.text, {
      source: 'flowly',
      state: factStates.find((state) => state === item.status) ?? 'needs_review',
      confidence: number(item.confidence),
      firstSeen: item.created_at,
      until: item.valid_to,
    });
  });
}

/** A triple that an item stands for has that item's state and privacy, so it is not taken a second time. */
function fromGraph(tables: Tables, items: Fields[]): Fact[] {
  const names = new Map(tables.rows('entities').map(({ id, name }) => [id, text(name)]));
  const governed = new Set(
    items.filter((item) => item.ref_kind === 'kg_triple').map((item) => text(item.ref_id)),
  );
  const named = (id: unknown) => names.get(id) ?? text(id) ?? '';
  return tables.rows('triples').flatMap((triple) => {
    if (governed.has(text(triple.id))) return [];
    const confidence = number(triple.confidence) ?? 1;
    const hasEnded = (timeMs(triple.valid_to) ?? Infinity) < Date.now();
    return toFact(
      `${named(triple.subject)} ${text(triple.predicate)?.replaceAll('_', ' ')} ${named(triple.object)}`,
      {
        source: 'flowly',
        state: hasEnded ? 'superseded' : confidence >= LIVE_CONFIDENCE ? 'active' : 'needs_review',
        confidence,
        firstSeen: triple.valid_from,
        until: triple.valid_to,
      },
    );
  });
}

/** Each database is in the first of `places` that has it. */
export async function readFacts(folder: SourceFolder, places: string[]): Promise<Fact[]> {
  const find = (name: string) => places.map((place) => join(place, name)).find((file) => folder.stat(file));
  const [memory, graph] = [find('memory_governance.sqlite3'), find('knowledge_graph.sqlite3')];
  const items = memory ? await folder.database(memory, (tables) => tables.rows('memory_items')) : [];
  if (!items) {
    if (graph)
      folder.skip(graph, 'Without the memory database, nothing says which of its entries are secret.');
    return [];
  }
  const triples = graph ? await folder.database(graph, (tables) => fromGraph(tables, items)) : [];
  return [...fromItems(folder, items), ...(triples ?? [])];
}
