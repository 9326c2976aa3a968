// Unsaved text, kept in IndexedDB: unlike localStorage it reaches the disk at once, so it survives a crash.
// A draft is a whole text and the edits since, so that a key costs the same few bytes in a file of any size.
import { spliced, type Splice } from './splices.ts';

export interface FileVersion {
  content: string;
  /** `null`: the file does not exist. */
  hash: string | null;
}

export interface Draft {
  path: string;
  text: string;
  /** The version that the text was written against. */
  base: FileVersion;
}

/** Entry 0 of a file is its whole text. `id` ties edits to it, since two browser tabs can share this store. */
type Entry = { workspace: string; path: string; step: number; id: number } & (Draft | { splices: Splice[] });

const STORE = 'drafts';
/** Bounds the time that it takes to put a draft together again. */
const MAX_SPLICES = 500;
let database: Promise<IDBDatabase> | undefined;

function openDatabase(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open('editor', 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore(STORE, { keyPath: ['workspace', 'path', 'step'] });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function transact<Result>(
  mode: IDBTransactionMode,
  work: (store: IDBObjectStore) => IDBRequest<Result>,
): Promise<Result> {
  const transaction = (await (database ??= openDatabase())).transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  // Left to itself, a write commits only after a round trip that a closing window may not live to see. A read
  // that is hurried in this way ends before a large value has arrived.
  if (mode === 'readwrite') transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// An array sorts after every string and number.
const under = (...key: string[]) => IDBKeyRange.bound(key, [...key, []]);

export async function readDrafts(workspace: string): Promise<Draft[]> {
  const drafts: (Entry & Draft)[] = [];
  for (const entry of await transact<Entry[]>('readonly', (store) => store.getAll(under(workspace)))) {
    const draft = drafts.at(-1);
    if ('base' in entry) drafts.push(entry);
    else if (draft?.id === entry.id && entry.step === draft.step + 1)
      Object.assign(draft, { step: entry.step, text: spliced(draft.text, entry.splices) });
  }
  return drafts;
}

/** Keeps one file's draft. `keptPath` is where an earlier window left it. */
export function draftKeeper(workspace: string, keptPath?: string) {
  let journal: { id: number; step: number; spliceCount: number } | undefined;

  function write(work: (store: IDBObjectStore) => IDBRequest): Promise<unknown> {
    return transact('readwrite', work).catch((error: unknown) => {
      // Edits after a lost one would be of no use, so the next is kept as a whole text.
      journal = undefined;
      throw error;
    });
  }

  return {
    /** `splices` are what has changed since the last call, if nothing else has. */
    keep(draft: Draft, splices?: Splice[]): Promise<unknown> {
      const { path } = draft;
      if (splices && journal && (journal.spliceCount += splices.length) <= MAX_SPLICES) {
        const entry: Entry = { workspace, path, id: journal.id, step: ++journal.step, splices };
        return write((store) => store.put(entry));
      }
      const [id, oldPath = path] = [Math.random(), keptPath];
      journal = { id, step: 0, spliceCount: 0 };
      keptPath = path;
      return write((store) => {
        for (const each of new Set([oldPath, path])) store.delete(under(workspace, each));
        return store.put({ workspace, id, step: 0, ...draft } satisfies Entry);
      });
    },
    async drop(): Promise<void> {
      const path = keptPath;
      journal = keptPath = undefined;
      if (path !== undefined) await write((store) => store.delete(under(workspace, path)));
    },
  };
}
