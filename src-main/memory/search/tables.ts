// The search index. All of it but `search_left_out` can be made again from the files and the turns.
export const searchTables = `
  -- A file's stamp is null while it is too fresh to have one, or only partly indexed.
  CREATE TABLE search_files (path TEXT PRIMARY KEY, stamp TEXT) STRICT, WITHOUT ROWID;
  -- A passage's text never changes: an edit replaces it with one of a new id.
  CREATE TABLE search_passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT REFERENCES search_files ON DELETE CASCADE,
    turn INTEGER REFERENCES turns ON DELETE CASCADE,
    line INTEGER NOT NULL,
    day TEXT,
    term_count INTEGER NOT NULL,
    text TEXT NOT NULL,
    -- The text's terms, line for line.
    terms TEXT NOT NULL
  ) STRICT;
  CREATE INDEX search_passages_by_path ON search_passages (path);
  CREATE INDEX search_passages_by_turn ON search_passages (turn) WHERE turn IS NOT NULL;
  CREATE INDEX search_passages_by_day ON search_passages (day, term_count);
  CREATE VIRTUAL TABLE search_terms USING fts5 (
    terms, content = search_passages, content_rowid = id, tokenize = "ascii tokenchars '+#'"
  );
  INSERT INTO search_terms (search_terms, rank) VALUES ('secure-delete', 1);
  CREATE VIRTUAL TABLE search_vocabulary USING fts5vocab (search_terms, row);
  -- It has a row while the index is being emptied: the terms have gone, and the passages are going.
  CREATE TABLE search_clearing (id INTEGER PRIMARY KEY) STRICT;
  CREATE TRIGGER search_passage_gone AFTER DELETE ON search_passages
  WHEN NOT EXISTS (SELECT 1 FROM search_clearing) BEGIN
    INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', old.id, old.terms);
  END;
  -- A purge of secrets overwrites text in every table. Here the passage goes instead, terms and all.
  CREATE TRIGGER search_passage_purged BEFORE UPDATE OF path, text, terms ON search_passages BEGIN
    UPDATE search_files SET stamp = NULL WHERE path = old.path;
    INSERT OR IGNORE INTO search_unread SELECT old.turn WHERE old.turn IS NOT NULL;
    DELETE FROM search_passages WHERE id = old.id;
    SELECT RAISE(IGNORE);
  END;
  -- Turns wait here for the next search, so that a turn itself pays almost nothing.
  CREATE TABLE search_unread (turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE) STRICT;
  CREATE TRIGGER search_turn_added AFTER INSERT ON turns BEGIN
    INSERT OR IGNORE INTO search_unread VALUES (new.position);
  END;
  CREATE TRIGGER search_turn_changed AFTER UPDATE OF body ON turns BEGIN
    INSERT OR IGNORE INTO search_unread VALUES (new.position);
  END;
  -- Turns that told of something which the owner has had forgotten.
  CREATE TABLE search_left_out (turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE) STRICT;
`;
